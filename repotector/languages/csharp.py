"""Extracts facts from C# files, and resolves the namespaces and types that they use."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from repotector.base.paths import ancestors, folder_of, join
from repotector.languages import uses
from repotector.languages.facts import EVERYTHING, IMPLICIT, Facts, Import, Resolution
from repotector.languages.namespaces import index
from repotector.languages.namespaces.clauses import Namespaces
from repotector.languages.namespaces.resolver import NamespaceResolver
from repotector.languages.nodes import line_of, text_of
from repotector.languages.outline import Entry, Outline
from repotector.languages.source_tree import SourceTree

if TYPE_CHECKING:
    from tree_sitter import Node

# A `global using` is declared here, so that the index brings it to every file of its project.
_GLOBAL_USINGS = "<global>"
_USING = r"(?:global\s+)?using\s+(?:static\s+|unsafe\s+)*(?:(\w+)\s*=\s*)?(?:global::)?([\w.]+)"


class _Resolver(NamespaceResolver):
    family = "cs"
    standard = frozenset(("System",))
    has_relative_imports = True
    has_extensions = True

    def resolve(self) -> Resolution:
        for namespace in self.tree.memo(_project_usings, folder_of(self.path)):
            self.scopes.setdefault(namespace, None)
        for namespace, name, _ in self.facts.extra["partial"]:
            for path, own_name in self.choose(self.find(index.dotted(namespace, name).split("."))):
                self.linker.link(path, name, 1, IMPLICIT, (own_name, name))
        return super().resolve()

    def own_names(self) -> set[str]:
        """The names that the file's own definitions hide.

        A property is often named after its type, which it then does not hide.
        """
        signatures = "\n".join(each.signature for each in self.facts.definitions)
        as_types = set(re.findall(r"\b([A-Z]\w*)(?=[?\]\[>]* \w)", signatures))
        return super().own_names() - as_types.difference(self.facts.bindings)


def resolve(path: str, facts: Facts, tree: SourceTree) -> Resolution:
    return _Resolver(path, facts, tree).resolve()


def _project_usings(tree: SourceTree, folder: str) -> list[str]:
    project = next((home for home in ancestors(folder) if tree.memo(_projects_in, home)), "")
    declared = tree.memo(index.members, _Resolver.family, _GLOBAL_USINGS)
    usings = [
        namespace
        for namespace, (definitions, _) in declared.items()
        if any(project in ancestors(folder_of(path)) for path, _ in definitions)
    ]
    shared = [join(home, "Directory.Build.props") for home in ancestors(project)]
    for file in (*tree.memo(_projects_in, project), *shared):
        usings += re.findall(r"<Using\s+Include=\"([\w.]+)\"", tree.text(file) or "")
    return [each for each in usings if tree.memo(index.home, _Resolver.family, each)[0]]


def _projects_in(tree: SourceTree, folder: str) -> list[str]:
    return [join(folder, name) for name in tree.children(folder) if name.endswith(".csproj")]


def extract(source: bytes, grammar: str) -> Facts:
    outline = Outline(source, grammar, "csharp")
    namespaces = Namespaces(outline.nodes["package"])
    declares = namespaces.declarations(outline.entries)
    for entry in outline.entries:
        name = entry.definition.name
        if entry.definition.kind == "method" and "(this " in entry.definition.signature:
            declares.append((namespaces.at(entry.node), f".{name.rpartition('.')[2]}", name))
    usings = [(node, _using(node)) for node in outline.nodes["import"]]
    declares += (
        (_GLOBAL_USINGS, found.specifier, "")
        for node, found in usings
        if found and not found.binds and node.children[0].type == "global"
    )
    attributes = (
        uses.Use(f"{text_of(node)}Attribute", line_of(node), node.start_byte, False)
        for node in outline.nodes["attribute"]
    )
    # Types and members are capitalised, and the rest are locals.
    used = (use for use in (*uses.read_uses(outline), *attributes) if not use.chain.islower())
    enclosing = (
        home.replace("/", ".")
        for namespace in namespaces.innermost_first() or [""]
        for home in ancestors(namespace.replace(".", "/"))
    )
    extra = {
        **uses.stored(used),
        "scopes": sorted(dict.fromkeys(enclosing), key=lambda namespace: not namespace),
        "declares": declares,
        "partial": namespaces.declarations(e for e in outline.entries if "partial" in e.modifiers),
    }
    return outline.facts(_is_public, (found for _, found in usings if found), extra)


def _using(node: Node) -> Import | None:
    using = re.match(_USING, text_of(node))
    if using is None:
        return None
    alias, name = using[1] or "", using[2]
    return Import(name, line_of(node), names=() if alias else EVERYTHING, binds=alias)


def _is_public(entry: Entry) -> bool:
    if entry.parent is None:
        return "file" not in entry.modifiers
    is_implied = entry.parent.definition.kind in ("interface", "enum")
    is_marked = not entry.modifiers.isdisjoint(("public", "protected", "internal"))
    return (is_implied or is_marked) and _is_public(entry.parent)
