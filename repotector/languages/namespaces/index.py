"""Who declares what in each namespace.

Each memo here narrows the one before, so that an edit goes no further than what it changes: a new
body stops at its file, a new class at its namespace. A family is the extensions, joined by spaces,
of the languages that see each other's names. A file says what it declares in `extra["declares"]`.
"""

from __future__ import annotations

from collections.abc import Iterable

from repotector.base.paths import folder_of, join
from repotector.languages.registry import extension_of
from repotector.languages.source_tree import SourceTree

Declaration = tuple[str, str, str]
"""A namespace, a name in it, and what the definition is called in its file."""
Meaning = tuple[list[tuple[str, str]], bool]
"""The path and name of each definition of a name, and whether the name is a namespace too."""


def dotted(*parts: str) -> str:
    return ".".join(filter(None, parts))


def by_full_name(names: Iterable[str]) -> tuple[Declaration, ...]:
    """The declarations of definitions whose names hold their namespace."""
    return tuple((name.rpartition(".")[0], name.rpartition(".")[2], name) for name in names)


def meaning(tree: SourceTree, family: str, namespace: str, name: str) -> Meaning | None:
    return tree.memo(members, family, namespace).get(name)


def members(tree: SourceTree, family: str, namespace: str) -> dict[str, Meaning]:
    folders, children = tree.memo(home, family, namespace)
    found: dict[str, Meaning] = {child: ([], True) for child in children}
    for folder in folders:
        for name, definition in tree.memo(_in_folder, family, folder).get(namespace, ()):
            found.setdefault(name, ([], False))[0].append(definition)
    return found


def home(tree: SourceTree, family: str, namespace: str) -> tuple[list[str], list[str]]:
    """The folders that declare something in a namespace, and the namespaces directly inside it."""
    return tree.memo(_layout, family).get(namespace, ([], []))


def _layout(tree: SourceTree, family: str) -> dict[str, tuple[list[str], list[str]]]:
    layout: dict[str, tuple[list[str], list[str]]] = {"": ([], [])}

    def enter(namespace: str) -> None:
        inner = []
        while namespace not in layout:
            layout[namespace] = [], []
            namespace, _, name = namespace.rpartition(".")
            inner.append((namespace, name))
        for outer, name in inner:
            layout[outer][1].append(name)

    for folder in tree.memo(_folders, family):
        for namespace in tree.memo(_namespaces_in, family, folder):
            enter(namespace)
            layout[namespace][0].append(folder)
    return layout


def _folders(tree: SourceTree, family: str) -> list[str]:
    paths = (path for extension in family.split() for path in tree.named(f"*.{extension}"))
    return sorted(set(map(folder_of, paths)))


def _namespaces_in(tree: SourceTree, family: str, folder: str) -> list[str]:
    return sorted(tree.memo(_in_folder, family, folder))


def _in_folder(
    tree: SourceTree, family: str, folder: str
) -> dict[str, list[tuple[str, tuple[str, str]]]]:
    extensions = family.split()
    found: dict[str, list[tuple[str, tuple[str, str]]]] = {}
    for child in tree.children(folder):
        if extension_of(child) in extensions:
            path = join(folder, child)
            for namespace, name, own_name in tree.memo(_in_file, path):
                found.setdefault(namespace, []).append((name, (path, own_name)))
    return found


def _in_file(tree: SourceTree, path: str) -> list[Declaration]:
    facts = tree.facts(path)
    return sorted(set(facts.extra.get("declares", ()))) if facts else []
