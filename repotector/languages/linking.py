"""Gathers what a resolver finds into a `Resolution`, and picks among files of one name."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterable, Sequence

from repotector.base.paths import ancestors, folder_of, join
from repotector.languages.facts import Link, Resolution, Unresolved
from repotector.languages.source_tree import SourceTree


class Linker:
    def __init__(self, path: str) -> None:
        self._path = path
        self._links: dict[tuple[str, str, int], tuple[int, dict[tuple[str, str], None]]] = {}
        self._unresolved: dict[str, Unresolved] = {}
        self._external: dict[str, int] = {}

    def link(
        self, target: str, specifier: str, line: int, flags: int, *names: tuple[str, str]
    ) -> None:
        """Add a link. Links that differ only in line and names become one."""
        if target != self._path:
            _, known = self._links.setdefault((target, specifier, flags), (line, {}))
            known.update(dict.fromkeys(names))

    def miss(self, specifier: str, line: int, flags: int, expected: Iterable[str]) -> None:
        self._unresolved.setdefault(specifier, Unresolved(specifier, line, flags, tuple(expected)))

    def cannot_read(self, settings: str) -> None:
        """Say that links may be missing for want of a settings file."""
        self._unresolved[settings] = Unresolved(settings, 1, broken_config=settings)

    def library(self, name: str, line: int) -> None:
        self._external.setdefault(name, line)

    def resolution(self) -> Resolution:
        links = (
            Link(target, specifier, line, flags, tuple(names))
            for (target, specifier, flags), (line, names) in self._links.items()
        )
        return Resolution(
            tuple(links), tuple(self._unresolved.values()), tuple(self._external.items())
        )


def nearest(path: str, candidates: Sequence[str]) -> list[str]:
    """Those of `candidates` that share the most leading folders with `path`."""
    if len(candidates) < 2:
        return list(candidates)
    groups = (
        [each for each in candidates if each.startswith(f"{folder}/")]
        for folder in ancestors(folder_of(path))
    )
    return next(filter(None, groups), list(candidates))


def files_like(tree: SourceTree, stem: str) -> list[str]:
    """The files whose path is `stem` with or without extensions, found through one listing."""
    folder, _, name = stem.rpartition("/")
    names = tree.children(folder)
    first = bisect_left(names, name)
    # In sorted order, the slash comes just after the dot.
    near = names[first : bisect_left(names, f"{name}/", first)]
    paths = (join(folder, each) for each in near if each[len(name) : len(name) + 1] in ("", "."))
    return list(filter(tree.is_file, paths))


def ending_with(tree: SourceTree, tail: str) -> list[str]:
    """The files whose last path components are `tail`."""
    named = tree.named(tail.rpartition("/")[2])
    return [path for path in named if f"/{path}".endswith(f"/{tail}")]
