"""Extracts facts from Haskell files, and resolves the modules that they import."""

from __future__ import annotations

from typing import TYPE_CHECKING

from repotector.languages import uses
from repotector.languages.facts import EVERYTHING, REEXPORT, Definition, Facts, Import, Resolution
from repotector.languages.linking import Linker, nearest
from repotector.languages.namespaces import index
from repotector.languages.nodes import field_text, line_of, text_of
from repotector.languages.outline import Outline
from repotector.languages.source_tree import SourceTree

if TYPE_CHECKING:
    from tree_sitter import Node


def resolve(path: str, facts: Facts, tree: SourceTree) -> Resolution:
    linker = Linker(path)
    for found in facts.imports:
        namespace, _, name = found.specifier.rpartition(".")
        definitions, _ = tree.memo(index.meaning, "hs", namespace, name) or ([], False)
        prefix = f"{found.binds}."
        chains = (chain for chain in uses.uses_of(facts) if chain.startswith(prefix))
        qualified = [(chain.removeprefix(prefix), chain) for chain in chains]
        for target in nearest(path, [file for file, _ in definitions if file != path]):
            linker.link(target, found.specifier, found.line, found.flags, *found.names, *qualified)
        if not definitions:
            linker.library(found.specifier, found.line)
    return linker.resolution()


def extract(source: bytes, grammar: str) -> Facts:
    outline = Outline(source, grammar, "haskell")
    header = next(iter(outline.nodes["header"]), None)
    module = text_of(header and header.child_by_field_name("module")) or "Main"
    listed = header and header.child_by_field_name("exports")
    exports = _names(listed) if listed else None
    extra = {
        **uses.stored(uses.read_uses(outline)),
        "declares": index.by_full_name([] if module == "Main" else [module]),
    }
    facts = outline.facts(
        lambda entry: exports is None or entry.definition.name.rpartition(".")[2] in exports,
        (_import(node, exports or []) for node in outline.nodes["import"]),
        extra,
    )
    return facts._replace(definitions=_joined(facts.definitions))


def _import(node: Node, exports: list[str]) -> Import:
    module = field_text(node, "module")
    alias = field_text(node, "alias") or module
    keywords = {child.type for child in node.children}
    listed = node.child_by_field_name("names")
    names = EVERYTHING
    if "qualified" in keywords:
        names = ()
    elif listed and "hiding" not in keywords:
        names = tuple((name, name) for name in _names(listed))
    return Import(module, line_of(node), REEXPORT if alias in exports else 0, names, alias)


def _names(listed: Node) -> list[str]:
    """The names in an import or export list, without the constructors that follow a type."""
    items = (item for item in listed.named_children if item.named_children)
    return [text_of(item.named_children[0]).strip("()") for item in items]


def _joined(definitions: tuple[Definition, ...]) -> tuple[Definition, ...]:
    """The definitions, with each type signature and the equations after it joined into one."""
    joined: dict[str, Definition] = {}
    for each in definitions:
        joined[each.name] = joined.get(each.name, each)._replace(end_line=each.end_line)
    return tuple(joined.values())
