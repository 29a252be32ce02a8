"""The facts of a JavaScript or TypeScript file.

Top-level statements are walked, and anything deeper gets a look only where the bytes spell a load.
"""

from __future__ import annotations

import re
from operator import itemgetter

from repotector.languages.facts import REEXPORT, Definition, Facts, Import
from repotector.languages.javascript import components, recovery
from repotector.languages.javascript.comments import file_purpose, jsdoc_types
from repotector.languages.javascript.fact_flags import AUGMENTS, DEFAULT, ONE_VALUE
from repotector.languages.javascript.loads import loads_in
from repotector.languages.javascript.statements import Module

# CommonJS and AMD make their exports at run time, wherever in the file they like.
_RUNTIME_EXPORTS = (b"exports", b"module[", b"define(")
# With one of these, an unread part may export names that its text does not hold.
_PASSES_ON = rb"\bexport\s*(?:type\s*)?(?:\*(?!\s*as\b)|=)|\bdeclare\s+module\b|\bexports\b"


def extract(source: bytes, grammar: str) -> Facts:
    if grammar not in components.FORMATS:
        return _script_facts(source, grammar)
    script, grammar, linked = components.scripts_of(source, grammar)
    facts = _script_facts(script, grammar)
    whole = Definition(DEFAULT, "component", 1, source.rstrip().count(b"\n") + 1)
    return facts._replace(
        imports=(*facts.imports, *linked),
        definitions=(whole, *(each for each in facts.definitions if each.name != DEFAULT)),
        exports=tuple(dict.fromkeys((DEFAULT, *facts.exports))),
        bindings={**facts.bindings, DEFAULT: DEFAULT},
        open_exports=True,
    )


def _script_facts(source: bytes, grammar: str) -> Facts:
    reading = recovery.read_script(source, grammar)
    root = reading.root
    module = Module(source)
    module.walk(root)
    if reading.unread:
        for statement in recovery.lost_statements(source, root, module.imports):
            module.read_link(*statement)
    reads_jsdoc = grammar == "javascript"
    imports = [*module.imports, *module.augmented(), *loads_in(source, root, reads_jsdoc)]
    unmarked = [*module.implicit_exports(), *(jsdoc_types(source) if reads_jsdoc else ())]
    if reading.unread and grammar == "typescript":
        # The remains of an error look like code, but this may still be a `.d.ts`.
        unmarked += (each.name for each in module.definitions if "." not in each.name)
    offered = set(module.exported.values())
    is_open = module.is_open or bool(
        reading.unread and re.search(_PASSES_ON, reading.unread_text())
    )
    extra = {ONE_VALUE: module.is_one_value, AUGMENTS: module.augments}
    facts = Facts(
        purpose=file_purpose(root),
        imports=tuple(_marked(each, offered) for each in sorted(imports, key=lambda i: i.line)),
        definitions=tuple(module.definitions),
        exports=tuple(module.exported),
        bindings={name: name for name in unmarked} | module.exported,
        open_exports=is_open or (not module.has_exports and _exports_at_run_time(source)),
        extra={key: value for key, value in extra.items() if value},
    )
    return reading.noted_in(facts)


def _exports_at_run_time(source: bytes) -> bool:
    return any(word in source for word in _RUNTIME_EXPORTS)


def _marked(found: Import, offered: set[str]) -> Import:
    """The import, flagged as a re-export if the file exports a name that it binds.

    `import {a} from "x"; export {a}` is the same as `export {a} from "x"`.
    """
    if found.binds in offered or not offered.isdisjoint(map(itemgetter(1), found.names)):
        return found._replace(flags=found.flags | REEXPORT)
    return found
