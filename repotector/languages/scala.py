"""Extracts facts from Scala files, and resolves the classes and objects that they use."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from repotector.languages import uses
from repotector.languages.facts import EVERYTHING, Facts, Import, Resolution
from repotector.languages.namespaces.clauses import Namespaces
from repotector.languages.namespaces.jvm import JvmResolver
from repotector.languages.nodes import field_text, line_of, text_of
from repotector.languages.outline import Outline, is_visible
from repotector.languages.source_tree import SourceTree

if TYPE_CHECKING:
    from tree_sitter import Node


class _Resolver(JvmResolver):
    has_relative_imports = True


def resolve(path: str, facts: Facts, tree: SourceTree) -> Resolution:
    return _Resolver(path, facts, tree).resolve()


def extract(source: bytes, grammar: str) -> Facts:
    outline = Outline(source, grammar, "scala")
    packages = Namespaces(outline.nodes["package"], clauses_nest=True)
    extra = {
        **uses.stored(uses.read_uses(outline)),
        "scopes": packages.innermost_first() or [""],
        "declares": packages.declarations(outline.entries),
    }
    imports = (found for node in outline.nodes["import"] for found in _imports(node))
    return outline.facts(is_visible, imports, extra)


def _imports(declaration: Node) -> Iterator[Import]:
    """The imports in one declaration: three for `import a.b.{C => D, _}, e.F`."""
    path: list[str] = []
    line = line_of(declaration)
    for node in (*declaration.children[1:], None):
        if node is None or node.type == ",":
            if path:
                yield Import(".".join(path), line, binds=path[-1])
            path = []
        elif node.type in ("identifier", "operator_identifier"):
            if text_of(node) != "_root_":
                path.append(text_of(node).strip("`"))
        elif node.is_named and not node.is_extra:
            for selector in node.named_children if node.type == "namespace_selectors" else [node]:
                name = text_of(selector.child_by_field_name("name") or selector)
                alias = field_text(selector, "alias") or name
                if selector.type == "namespace_wildcard":
                    yield Import(".".join(path), line, names=EVERYTHING)
                elif alias != "_" and not selector.is_extra:
                    yield Import(".".join((*path, name)), line, binds=alias)
            path = []
