"""Uses of a name that a change took away.

One state alone often cannot show that a name is missing, since a macro, a generator or a library
might supply it. But if a file here defined it before the change, we know where it came from.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache, partial
from typing import NamedTuple

from repotector.atlas.atlas import Atlas
from repotector.atlas.classify import GENERATED, VENDORED
from repotector.base.text import show_path
from repotector.gates.gate import JudgedChange
from repotector.gates.imports.changed import dropped_names
from repotector.languages.facts import DEFERRED, IMPLICIT, PARSED, REEXPORT, STAR, Facts, Link
from repotector.languages.registry import extension_of
from repotector.symbols.names import UNKNOWN, origin_of

_COMPILED = ("go", "java", "rs")
_SCRIPTS = ("py", "ts", "tsx", "mts", "js", "jsx", "mjs")
# Attributes, macros, annotations and generators can all define what the text does not.
_MAKERS = r"(?<=#\[)[\w:]+|(?m:^[\w:]+!)|import lombok\S*|//go:generate.*"
_SCHEMAS = ("proto", "avsc", "avdl", "thrift", "g4", "xsd", "wsdl", "groovy", "yaml", "yml", "json")
_JAVA_BUILD = r"(^|/)(pom\.xml|[\w.-]*\.gradle(\.kts)?|libs\.versions\.toml|BUILD(\.bazel)?)$"


class LostName(NamedTuple):
    importer: str
    link: Link
    """The link as it was before the change, but with the line where the name is used now."""
    name: str
    doubt: str
    """How the change may supply the name in another way. Empty if it cannot."""


def lost_names(change: JudgedChange) -> Iterator[LostName]:
    """The uses of names that the change removed.

    A merge is not blamed for what was already broken in one of its parents.
    """
    for parent in change.parents:
        for lost in _lost_since(parent, change.tree.atlas, change):
            if not any(_was_lost_in(other, lost) for other in change.parents):
                yield lost


def _was_lost_in(parent: Atlas, lost: LostName) -> bool:
    """Whether this parent already had the importer as it is, and lacked the name."""
    facts, importer = parent.facts(lost.link.target), parent.facts(lost.importer)
    if importer is None or (facts is not None and lost.name in facts.bindings):
        return False
    return any(name == lost.name and _line_of(importer, used) for name, used in lost.link.names)


def _lost_since(parent: Atlas, atlas: Atlas, change: JudgedChange) -> Iterator[LostName]:
    for home, dropped in dropped_names(parent, atlas).items():
        gone = _certainly_gone(parent, atlas, home, dropped)
        # A member that went with its type is reported only where it is imported by name.
        members = {name for name in gone if name.rpartition(".")[0] in gone}
        importers = parent.resolutions(parent.importers(home)) if gone else {}
        doubt_about = cache(partial(_other_supply, parent, atlas, change, home))
        for path, resolution in importers.items():
            for link in (link for link in resolution.links if link.target == home):
                for name, spelling in link.names:
                    if name in members and "." in spelling:
                        continue
                    line = name in gone and _dangling_line(
                        parent, atlas, path, link, name, spelling
                    )
                    if line:
                        yield LostName(path, link._replace(line=line), name, doubt_about(name))


def _certainly_gone(parent: Atlas, atlas: Atlas, path: str, gone: set[str]) -> set[str]:
    """Those of the names that the file lost which it cannot offer in some other way."""
    is_script = extension_of(path) in _SCRIPTS
    if not is_script and extension_of(path) not in _COMPILED:
        return set()
    before, after = parent.facts(path), atlas.facts(path)
    if before is None or after is None:
        # A script's importers name its file, so they are reported for that.
        return set() if is_script or atlas.file(path) else gone
    if after.state != PARSED:
        return set()
    if path.endswith(".java") and not after.open_exports:
        # The gate already knows which members such a class lacks.
        return {name for name in gone if name.partition(".")[0] in gone}
    if not is_script:
        return gone - _given_to_macros(atlas, path)
    passes_on = _passes_on(after)
    # The gate already knows what any other script lacks, from its present state alone.
    is_unjudged = before.open_exports or atlas.kinds([path])[path] in (GENERATED, VENDORED)
    if "__getattr__" in after.bindings or not (passes_on or is_unjudged):
        return set()
    if passes_on:
        gone = {name for name in gone if origin_of(atlas, path, name).status == UNKNOWN}
    return gone - {"default", *re.findall(r"[\w$]+", atlas.text(path) or "")}


def _passes_on(facts: Facts) -> bool:
    """Whether a script offers all that another module does, as with `export *`."""
    return any(i.flags & REEXPORT and (STAR, STAR) in i.names for i in facts.imports)


def _dangling_line(
    parent: Atlas, atlas: Atlas, path: str, old: Link, name: str, spelling: str
) -> int:
    """The line where `path` still asks for the name as it did, and gets nothing. Otherwise 0."""
    before, after = parent.facts(path), atlas.facts(path)
    head = spelling.partition(".")[0]
    if before is None or after is None or not head:
        return 0
    sources = _sources_of(after, head, old.specifier)
    if sources != _sources_of(before, head, old.specifier):
        return 0
    is_imported = any(local == spelling for _, local in sources)
    # A type may inherit or derive a method that it no longer defines.
    if "." in name and not is_imported and not name.rpartition(".")[2][0].isupper():
        return 0
    if head == spelling and not is_imported and not _needs_own_package(path, after, old, name):
        return 0
    if _has_left_the_repository(parent, atlas, path, old):
        return 0
    for link in atlas.resolution(path).links:
        others = (each for each, local in link.names if local == spelling)
        if link.binds == spelling or any((link.target, n) != (old.target, name) for n in others):
            return 0
    is_redefined = any(each.name.rpartition(".")[2] == head for each in after.definitions)
    return 0 if is_redefined and not is_imported else _line_of(after, spelling)


def _has_left_the_repository(parent: Atlas, atlas: Atlas, path: str, old: Link) -> bool:
    """Whether the whole import now leads to no file here, which `lost.py` judges."""
    before, now = parent.resolution(path), atlas.resolution(path)
    is_bare = old.flags & IMPLICIT and "." not in old.specifier
    if is_bare or any(link.specifier == old.specifier for link in now.links):
        return False
    has_new_library = dict(now.external).keys() - dict(before.external).keys()
    return not atlas.file(old.target) or bool(has_new_library)


def _sources_of(facts: Facts, word: str, specifier: str) -> set[tuple[str, str]]:
    """The imports that may give a word its meaning, each with the name that it binds."""
    return {
        (found.specifier, local)
        for found in facts.imports
        for local in (found.binds, *(alias for _, alias in found.names))
        if local == word or (not local and found.specifier == specifier)
    }


def _needs_own_package(path: str, facts: Facts, old: Link, name: str) -> bool:
    """Whether only the file's own package can supply a word that it does not import."""
    from repotector.languages.go.packages import BUILT_IN
    from repotector.languages.java.classes import JAVA_LANG

    if not old.flags & IMPLICIT or not path.endswith((".go", ".java")):
        return False
    has_wildcard = any(found.names or found.binds == "." for found in facts.imports)
    is_built_in = name in (BUILT_IN if path.endswith(".go") else JAVA_LANG)
    return not has_wildcard and not is_built_in and name not in facts.extra["unsure"]


def _line_of(facts: Facts, spelling: str) -> int:
    """The first line that imports or uses the spelling, or 0."""
    from repotector.languages.uses import uses_of

    imports = (i for i in facts.imports if spelling in (i.binds, *(a for _, a in i.names)))
    used = uses_of(facts).items() if "uses" in facts.extra else ()
    lines = [lines[0] for chain, lines in used if f"{chain}.".startswith(f"{spelling}.")]
    return next((found.line for found in imports), min(lines, default=0))


def _other_supply(parent: Atlas, atlas: Atlas, change: JudgedChange, home: str, name: str) -> str:
    script = atlas.facts(home) if extension_of(home) in _SCRIPTS else None
    if script and _passes_on(script):
        return "a wildcard in that file may bring it from a library"
    if _makers(atlas, home) - _makers(parent, home):
        return "a new macro or generator may define it"
    if _wildcards(atlas, home) - _wildcards(parent, home):
        return "a new wildcard import may bring it"
    word = name.rpartition(".")[2]
    for path in change.changes:
        facts = atlas.facts(path)
        if home.endswith(".java") and re.search(_JAVA_BUILD, path):
            return "the build changed too, and may supply it"
        if facts and "." in name and any(each.endswith(f".{word}") for each in facts.bindings):
            return "it may be inherited now"
        if word in _given_to_macros(atlas, path) - _given_to_macros(parent, path):
            return f"a macro in {show_path(path)} may define it"
        is_schema = extension_of(path) in _SCHEMAS and home.endswith(".java")
        if is_schema and re.search(rf"\b{re.escape(word)}\b", atlas.text(path) or ""):
            return f"it may be built from {show_path(path)}"
    return ""


def _makers(atlas: Atlas, path: str) -> set[str]:
    """The attributes, derives, macros and generators in a file that may add names to it."""
    from repotector.languages.rust.syntax import INERT

    text = atlas.text(path) or ""
    derived = re.findall(r"\w+", " ".join(re.findall(r"\bderive\(([^)]*)", text)))
    return {*re.findall(_MAKERS, text), *derived} - {"derive", "cfg_attr", *INERT}


def _given_to_macros(atlas: Atlas, path: str) -> set[str]:
    """The words in a Rust file's outermost macro calls and definitions, which may define them."""
    text = atlas.text(path) if path.endswith(".rs") else None
    calls = re.findall(r"(?m)^[\w:]+!.*(?:\n[ \t].*)*", text or "")
    return set(re.findall(r"\w+", "\n".join(calls)))


def _wildcards(atlas: Atlas, path: str) -> set[str]:
    facts = atlas.facts(path) if path.endswith(".rs") else None
    imports = facts.imports if facts else ()
    return {found.specifier for found in imports if found.names and not found.flags & DEFERRED}
