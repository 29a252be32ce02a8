"""Extracts facts from PHP files, and resolves the classes and files that they use."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING

from repotector.base.paths import ancestors, folder_of, follow, follow_all, join
from repotector.languages import uses
from repotector.languages.facts import FIRST_PRIVATE_FLAG, Facts, Import, Resolution
from repotector.languages.namespaces.clauses import Namespaces
from repotector.languages.namespaces.resolver import NamespaceResolver
from repotector.languages.nodes import field_text, line_of, text_of
from repotector.languages.outline import Outline, is_visible
from repotector.languages.settings import first_unreadable, mapping, read_json, strings
from repotector.languages.source_tree import SourceTree

if TYPE_CHECKING:
    from tree_sitter import Node

_PATH, _NOT_A_CLASS = FIRST_PRIVATE_FLAG, FIRST_PRIVATE_FLAG * 2
_LITERAL_PATH = (
    r"\w+[\s(]*(?:(__DIR__|dirname\(__FILE__\))|(dirname\(__DIR__\))|[A-Z_]+)?[\s.]*"
    r"""["']([^"'$]+)["'][\s)]*"""
)


class _Resolver(NamespaceResolver):
    family = "php"
    has_crowded_root = True

    @cached_property
    def _first_words(self) -> set[str]:
        return {chain.partition(".")[0] for chain in uses.uses_of(self.facts)}

    def own_names(self) -> set[str]:
        return {name for name in self.facts.bindings if "." not in name}

    def follow_import(self, found: Import) -> None:
        if not found.flags & _PATH:
            super().follow_import(found)
            return
        places = (follow(home, found.specifier) for home in ancestors(folder_of(self.path)))
        if target := next((place for place in places if place and self.tree.is_file(place)), ""):
            self.linker.link(target, found.specifier, found.line, 0)

    def on_unknown_import(self, found: Import, words: list[str], known: int) -> None:
        # An unused `use` is harmless, and a namespace with no class here may be a library's.
        is_used = found.binds in self._first_words
        expected = []
        if broken := self.tree.memo(_unreadable_manifest, folder_of(self.path)):
            self.linker.cannot_read(broken)
        elif is_used and known == len(words) - 1 and not found.flags & _NOT_A_CLASS:
            expected = self.tree.memo(_autoloaded_from, folder_of(self.path), "\\".join(words))
        if expected:
            self.linker.miss(found.specifier, found.line, 0, expected)
        elif len(words) > 1:
            self.linker.library(".".join(words[:-1][:2]), found.line)


def resolve(path: str, facts: Facts, tree: SourceTree) -> Resolution:
    return _Resolver(path, facts, tree).resolve()


def _autoloaded_from(tree: SourceTree, folder: str, name: str) -> list[str]:
    """Where Composer would look for a class, if its folder is there and its file is not."""
    paths = [
        follow(home, name.removeprefix(prefix).replace("\\", "/") + ".php")
        for project in ancestors(folder)
        for prefix, home in tree.memo(_psr4, project)
        if prefix and name.startswith(prefix)
    ]
    expected = [path for path in paths if path and tree.is_folder(folder_of(path))]
    return [] if any(map(tree.is_file, expected)) else expected


def _psr4(tree: SourceTree, folder: str) -> list[tuple[str, str]]:
    manifest = read_json(tree, join(folder, "composer.json"))
    return [
        (prefix, home)
        for section in ("autoload", "autoload-dev")
        for prefix, homes in mapping(manifest, section, "psr-4").items()
        for home in follow_all(folder, strings(homes))
    ]


def _unreadable_manifest(tree: SourceTree, folder: str) -> str:
    manifests = (read_json(tree, join(home, "composer.json")) for home in ancestors(folder))
    return first_unreadable(manifests)


def extract(source: bytes, grammar: str) -> Facts:
    outline = Outline(source, grammar, "php")
    namespaces = Namespaces(outline.nodes["package"])
    extra = {
        **uses.stored(uses.read_uses(outline, "::", "->")),
        "scopes": [*namespaces.innermost_first(), ""],
        "declares": namespaces.declarations(outline.entries),
    }
    imports = [found for node in outline.nodes["import"] for found in _uses(node)]
    imports += filter(None, map(_include, outline.nodes["include"]))
    return outline.facts(is_visible, imports, extra)


def _uses(declaration: Node) -> Iterator[Import]:
    group = declaration.child_by_field_name("body")
    prefix = "".join(text_of(n) for n in declaration.children if n.type == "namespace_name")
    is_class = not re.match(r"use\s+(function|const)\s", text_of(declaration))
    for clause in (group or declaration).named_children:
        if clause.type == "namespace_use_clause":
            name = f"{prefix}\\{text_of(clause.named_children[0])}".strip("\\").replace("\\", ".")
            alias = field_text(clause, "alias") or name.rpartition(".")[2]
            yield Import(name, line_of(clause), 0 if is_class else _NOT_A_CLASS, binds=alias)


def _include(node: Node) -> Import | None:
    literal = re.fullmatch(_LITERAL_PATH, text_of(node)[:300])
    if literal is None:
        return None
    _, from_parent, path = literal.groups()
    return Import(("../" if from_parent else "") + path.lstrip("/"), line_of(node), _PATH)
