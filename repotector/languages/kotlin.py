"""Extracts facts from Kotlin files, and resolves the classes and functions that they use."""

from __future__ import annotations

from typing import TYPE_CHECKING

from repotector.languages import uses
from repotector.languages.facts import EVERYTHING, Facts, Import, Resolution
from repotector.languages.namespaces.jvm import JvmResolver
from repotector.languages.namespaces.resolver import Found
from repotector.languages.nodes import line_of, text_of
from repotector.languages.outline import Outline, is_visible
from repotector.languages.source_tree import SourceTree

if TYPE_CHECKING:
    from tree_sitter import Node

_BUILT_IN = frozenset("Any Array ByteArray Char Int List Long Map Set String Unit it".split())


class _Resolver(JvmResolver):
    has_extensions = True

    def own_names(self) -> set[str]:
        """The names that need no link, including built-in types.

        A function may be named after one, but the type is far more often what is meant.
        """
        return super().own_names() | _BUILT_IN

    def find(self, words: list[str]) -> Found:
        found = super().find(words)
        return found._replace(rest=[word for word in found.rest if word != "Companion"])


def resolve(path: str, facts: Facts, tree: SourceTree) -> Resolution:
    return _Resolver(path, facts, tree).resolve()


def extract(source: bytes, grammar: str) -> Facts:
    outline = Outline(source, grammar, "kotlin")
    package = "".join(map(_name, outline.nodes["package"][:1]))
    declares = []
    for entry in outline.entries:
        if entry.parent is None and is_visible(entry):
            name = entry.definition.name
            declares.append((package, name, name))
            if any(child.type == "receiver_type" for child in entry.node.children):
                declares.append((package, f".{name}", name))
    extra = {**uses.stored(uses.read_uses(outline)), "scopes": (package,), "declares": declares}
    return outline.facts(is_visible, map(_import, outline.nodes["import"]), extra)


def _import(node: Node) -> Import:
    parts = {child.type: child for child in node.children}
    name = _name(parts.get("identifier"))
    if "wildcard_import" in parts:
        return Import(name, line_of(node), names=EVERYTHING)
    alias = text_of(parts["import_alias"].children[-1]) if "import_alias" in parts else ""
    return Import(name, line_of(node), binds=alias or name.rpartition(".")[2])


def _name(node: Node | None) -> str:
    return "".join(text_of(node).split()).replace("`", "")
