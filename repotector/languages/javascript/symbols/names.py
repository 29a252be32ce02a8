"""What a name means in a file, followed through imports, barrels and CommonJS."""

from __future__ import annotations

import re
from collections.abc import Iterator

from repotector.languages.facts import REEXPORT, STAR
from repotector.languages.javascript.fact_flags import AUGMENTS, DEFAULT, ONE_VALUE
from repotector.languages.javascript.files import DECLARATIONS
from repotector.languages.javascript.symbols import vocabulary as js
from repotector.languages.javascript.symbols.global_names import GlobalNames, is_standard
from repotector.languages.model.declarations import Declaration
from repotector.languages.model.semantics import Program
from repotector.languages.model.values import (
    EXTERNAL,
    FOUND,
    IF_IT_WORKED,
    MISSING,
    MODULE,
    NO_ANSWER,
    UNRESOLVED,
    Answer,
    Scope,
    Value,
    declared,
    found,
)
from repotector.languages.registry import symbol_family

_MADE_AT_RUN_TIME = re.compile(
    rb"exports\s*\[|\(\s*(?:module\.)?exports\b|\.\.\.|=\s*(?:module\.)?exports\b|exports\s*=\s*[^\s{]"
)


class Names:
    def __init__(self, program: Program) -> None:
        self._program = program
        self._globals = GlobalNames(program)
        self._exports: dict[tuple[str, str], Value | None] = {}

    def lookup(self, name: str, path: str) -> Answer:
        named = self._program.model(path).named(name)
        if declarations := tuple(each for each in named if not each.flags & js.EXPORT_ONLY):
            return found(self._followed(path, declarations))
        if is_standard(name):
            return found(Value(EXTERNAL, library=name))
        if "." in name or self._globals.is_supplied(name, path):
            return NO_ANSWER
        # A library's types or the host may declare any global.
        return Answer(MISSING, counts=IF_IT_WORKED)

    def imported(self, specifier: str, name: str, path: str) -> Value | None:
        resolution = self._program.files.resolution(path)
        targets = [each.target for each in resolution.links if each.specifier == specifier]
        if not targets:
            if any(it.specifier == specifier and it.expected for it in resolution.unresolved):
                return None
            is_whole = name in ("", DEFAULT)
            return Value(EXTERNAL, library=specifier if is_whole else f"{specifier}.{name}")
        is_typed = path.endswith(("ts", "tsx"))
        target = next((it for it in targets if it.endswith(DECLARATIONS) == is_typed), targets[0])
        facts = self._program.files.facts(target)
        if facts is None or symbol_family(target) != symbol_family(path) or "?" in specifier:
            return Value(EXTERNAL, library=specifier)
        if ONE_VALUE in facts.extra:
            return self.exported(target, name or DEFAULT)
        is_commonjs = name == DEFAULT and DEFAULT not in facts.bindings and facts.open_exports
        if not name or is_commonjs:
            return Value(MODULE, target)
        return self.exported(target, name) or self._unseen(target, name)

    def _unseen(self, path: str, name: str) -> Value | None:
        """A name that a file offers, although we cannot follow it to a definition."""
        facts = self._program.files.facts(path)
        is_offered = facts and (name in facts.bindings or facts.open_exports)
        return Value(EXTERNAL, library=f"{path}:{name}") if is_offered else None

    def member(self, module: Value, name: str) -> Answer:
        """`broken-imports` judges the members of an ES module. Those of CommonJS are left to us."""
        if value := self.exported(module.path, name):
            return Answer(FOUND, value, module)
        facts, text = self._program.files.facts(module.path), self._program.text(module.path)
        is_commonjs = facts and facts.open_exports and b"exports" in text
        if facts and is_commonjs and name not in facts.bindings and name != DEFAULT:
            is_spelled = re.search(rb"(?:exports\.|['\"])%s\b" % re.escape(name.encode()), text)
            if not is_spelled and not _MADE_AT_RUN_TIME.search(text) and not facts.unread_words:
                return Answer(MISSING, None, module, IF_IT_WORKED)
        return Answer(UNRESOLVED, None, module)

    def lacks(self, module: Value, name: str) -> bool:
        """Whether an ES module surely has no such export."""
        facts = self._program.files.facts(module.path)
        if facts is None or facts.open_exports or facts.unread_words or name in facts.bindings:
            return False
        return all((STAR, STAR) not in each.names for each in facts.imports)

    def exported(self, path: str, name: str) -> Value | None:
        if (path, name) not in self._exports:
            self._exports[path, name] = None  # Barrels may form a circle.
            self._exports[path, name] = self._exported(path, name)
        return self._exports[path, name]

    def _exported(self, path: str, name: str) -> Value | None:
        facts = self._program.files.facts(path)
        if facts is None or (name == DEFAULT and path.endswith((".vue", ".svelte", ".astro"))):
            return None
        passed_on = [each for each in facts.imports if each.flags & REEXPORT]
        if name not in facts.bindings:
            stars = {each.specifier for each in passed_on if (STAR, STAR) in each.names}
            links = self._program.files.resolution(path).links if name != DEFAULT else ()
            targets = (each.target for each in links if each.specifier in stars)
            return next(filter(None, (self.exported(each, name) for each in targets)), None)
        local = facts.bindings[name]
        for each in passed_on:
            taken = [original for original, alias in each.names if alias == local]
            if taken or each.binds == local:
                return self.imported(each.specifier, taken[0] if taken else "", path)
        named = self._program.model(path).named(local)
        own = tuple(each for each in named if each.flags & js.EXPORT_ONLY) or named
        return self._followed(path, own) if own else None

    def _followed(self, path: str, declarations: tuple[Declaration, ...]) -> Value | None:
        imports = [each for each in declarations if each.flags & js.IMPORTED]
        if not imports:
            return declared(path, declarations)
        if len(declarations) > 1:
            return None
        return self._program.resolve(imports[0].type, Scope(path)).value

    def is_added_elsewhere(self, name: str, path: str) -> bool:
        """Whether a `declare module` may add a member of this name to some type."""
        program = self._program
        return any(
            name.encode() in block
            for other in program.mentioning([name], path)
            if (facts := program.files.facts(other)) and AUGMENTS in facts.extra
            for block in _augmentations(program.text(other))
        )


def _augmentations(text: bytes) -> Iterator[bytes]:
    """Each `declare module` or `declare global`. One that extends a type may add any name."""
    for start in re.finditer(rb"\bdeclare\s+(?:module|global)\b", text):
        end, depth = len(text), 0
        for brace in re.compile(rb"[{}]").finditer(text, start.end()):
            depth += 1 if brace[0] == b"{" else -1
            if depth <= 0:
                end = brace.end()
                break
        block = text[start.start() : end]
        if b"extends" in block or end == len(text):
            yield text
            return
        yield block
