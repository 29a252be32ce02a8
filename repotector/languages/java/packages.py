"""Finds the classes of Java's packages in one snapshot."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property

from repotector.base.paths import folder_of, join
from repotector.languages.facts import Import
from repotector.languages.java.classes import is_surely_absent
from repotector.languages.model.semantics import Program
from repotector.languages.model.tree import FinishedTree
from repotector.languages.model.values import EXTERNAL, Value, declared


class Packages:
    def __init__(self, program: Program) -> None:
        self._program = program
        self._files = program.files
        self._tree = FinishedTree(program.files)
        self._found: dict[tuple[str, str, str], Value | None] = {}

    @cached_property
    def has_aspects(self) -> bool:
        """An AspectJ file can add members to any class."""
        return bool(self._files.named("*.aj"))

    def of(self, path: str) -> str:
        facts = self._tree.facts(path)
        return "".join(facts.extra.get("scopes", ())[:1]) if facts else ""

    def imports(self, path: str) -> Sequence[Import]:
        facts = self._tree.facts(path)
        return facts.imports if facts else ()

    def find(self, package: str, name: str, asker: str) -> Value | None:
        """The repository's class. It is EXTERNAL if we cannot tell which of several is meant."""
        key = package, name, folder_of(asker)
        if key not in self._found:
            self._found[key] = self._find(package, name, asker)
        return self._found[key]

    def surely_lacks(self, package: str, name: str, asker: str) -> bool:
        """Whether no dependency, generator or other language can supply this class."""
        return is_surely_absent(self._tree, package, name, self.of(asker), folder_of(asker))

    def _find(self, package: str, name: str, asker: str) -> Value | None:
        if package.startswith("java."):
            return None
        paths = [path for path in self._files.named(f"{name}.java") if self.of(path) == package]
        if not paths and package == self.of(asker):
            paths = self._tree.memo(_declared_in, folder_of(asker), package).get(name, [])
        if not paths:
            return None
        if "src/main/" in asker:
            paths = [path for path in paths if "src/test/" not in path]
        if len(paths) > 1 or not package:
            paths = _in_the_same_module(paths, asker, package)
        found = self._program.model(paths[0]).named(name) if len(paths) == 1 else ()
        return declared(paths[0], found) if found else Value(EXTERNAL, library=name)


def _in_the_same_module(paths: list[str], asker: str, package: str) -> list[str]:
    if beside := [path for path in paths if folder_of(path) == folder_of(asker)]:
        return beside
    module = f"/{asker}".rpartition("/src/")[0] + "/src/"
    return [it for it in paths if package and f"/{it}".startswith(module)]


def _declared_in(tree: FinishedTree, folder: str, package: str) -> dict[str, list[str]]:
    """The files of a folder that declare each class, since one file may declare several."""
    found: dict[str, list[str]] = {}
    for path in (join(folder, name) for name in tree.children(folder) if name.endswith(".java")):
        facts = tree.facts(path)
        for home, name, _ in facts.extra.get("declares", ()) if facts else ():
            if home == package:
                found.setdefault(name, []).append(path)
    return found
