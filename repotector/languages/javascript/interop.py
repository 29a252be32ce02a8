"""What an import takes from a file when the two differ in kind: ESM, CommonJS or declarations."""

from __future__ import annotations

from collections.abc import Iterator

from repotector.languages.facts import TYPE_ONLY, Import, Link, Names
from repotector.languages.javascript.fact_flags import DEFAULT, ONE_VALUE, REQUIRED
from repotector.languages.javascript.files import DECLARATIONS, Files
from repotector.languages.source_tree import SourceTree


def links_to(tree: SourceTree, importer: str, found: Import, files: Files) -> Iterator[Link]:
    """A link to each of an import's files.

    Of a declaration file and its code, the names are taken from the one that the importer sees.
    """
    seen = files[0]
    if len(files) > 1:
        is_typed = importer.endswith(("ts", "tsx")) or bool(found.flags & TYPE_ONLY)
        seen = next((each for each in files if each.endswith(DECLARATIONS) == is_typed), seen)
    for target in files:
        if target != importer:
            flags = found.public_flags | (TYPE_ONLY if target.endswith(DECLARATIONS) else 0)
            names, binds = _taken(tree, found, target) if target == seen else ((), "")
            yield Link(target, found.specifier, found.line, flags, names, binds)


def _taken(tree: SourceTree, found: Import, target: str) -> tuple[Names, str]:
    names, binds = found.names, found.binds
    if found.flags & REQUIRED and binds and tree.memo(_is_one_value, target):
        return ((DEFAULT, binds),), binds
    if names and names[0][0] == DEFAULT and _may_lack_default(tree, target):
        _, local = names[0]
        return names[1:], binds or local
    return names, binds


def _is_one_value(tree: SourceTree, path: str) -> bool:
    facts = tree.facts(path)
    return facts is not None and ONE_VALUE in facts.extra


def _may_lack_default(tree: SourceTree, path: str) -> bool:
    return path.endswith((".js", ".cjs", *DECLARATIONS)) and tree.memo(_is_own_default, path)


def _is_own_default(tree: SourceTree, path: str) -> bool:
    """Whether the file's default export is the module itself, as in CommonJS and its
    declarations."""
    facts = tree.facts(path)
    if facts is None or DEFAULT in facts.bindings:
        return False
    return facts.open_exports or path.endswith(DECLARATIONS)
