"""Who depends on a set of files, and from how far."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from functools import cache

from repotector.atlas.atlas import Atlas
from repotector.atlas.tables import RESOLUTION
from repotector.languages.facts import Link


def dependents(
    atlas: Atlas, changed: Iterable[str], stranded: Iterable[str] = ()
) -> dict[str, int]:
    """Each file that imports a changed one, directly or not, with its distance in imports.

    `stranded` files count as direct importers, although the atlas no longer has their import.
    """
    needs = cache(lambda path: _files_needed(atlas, path))
    first = set(changed)
    seen, frontier = first.copy(), _importers(atlas, first, first, needs).union(stranded) - first
    distances: dict[str, int] = {}
    distance = 1
    while frontier:
        distances.update(dict.fromkeys(frontier, distance))
        seen |= frontier
        frontier = _importers(atlas, frontier, first, needs) - seen
        distance += 1
    return distances


def dependent_steps(atlas: Atlas, paths: Iterable[str]) -> Iterator[tuple[set[str], set[str]]]:
    """For each file, the step that `dependents` takes from it: if it is the changed one, and if
    it was only reached."""
    needs = cache(lambda path: _files_needed(atlas, path))
    for path in paths:
        yield _importers(atlas, {path}, {path}, needs), _importers(atlas, {path}, set(), needs)


def _importers(
    atlas: Atlas, targets: set[str], changed: set[str], needs: Callable[[str], set[str]]
) -> set[str]:
    found: set[str] = set()
    for target, paths in atlas.importers_of(targets).items():
        # A Go import reaches every file of a package, and only the names tell which are used.
        if paths and target.endswith(".go") and not _runs_on_import(atlas, target, changed):
            found.update(path for path in paths if target in needs(path))
        elif paths:
            found.update(paths)
    return found


def _files_needed(atlas: Atlas, path: str) -> set[str]:
    """The files that a Go file needs: those that it takes a name from, and every file of a
    package that it imports without using a name."""
    links = atlas.tables.get(RESOLUTION + path)[0]
    used = {specifier for _, specifier, _, _, names, _ in links if names}
    return {target for target, specifier, _, _, names, _ in links if names or specifier not in used}


def _runs_on_import(atlas: Atlas, path: str, changed: set[str]) -> bool:
    facts = atlas.facts(path) if path in changed else None
    return facts is not None and "init" in facts.bindings


def links_into(atlas: Atlas, targets: Collection[str]) -> Iterator[tuple[str, Link]]:
    """Each import of one of `targets`, with its file. The files' other links are not unpacked."""
    keys = [
        RESOLUTION + path for path in sorted(set().union(*atlas.importers_of(targets).values()))
    ]
    atlas.tables.preload(keys)
    for key in keys:
        for link in atlas.tables.get(key)[0]:
            if link[0] in targets:
                yield key[1:], Link._make(link)


def import_chain(
    atlas: Atlas, path: str, distances: Mapping[str, int], changed: Collection[str]
) -> list[tuple[str, int, str]]:
    """A shortest way from a dependent to a changed file: each importer, its line and its target."""
    chain = []
    while path not in changed:
        resolution, nearer = atlas.resolution(path), distances[path] - 1
        ways = [
            (not link.names, link.line, link.target)
            for link in resolution.links
            if (0 if link.target in changed else distances.get(link.target)) == nearer
        ]
        ways += [
            (True, each.line, target)
            for each in (resolution.unresolved if nearer == 0 else ())
            for target in each.expected
            if target in changed
        ]
        if not ways:
            break
        _, line, target = min(ways)
        chain.append((path, line, target))
        path = target
    return chain


def still_expecting(atlas: Atlas, paths: set[str]) -> set[str]:
    """The files with an import that one of these paths, or a name it lacks, would satisfy."""
    resolutions = atlas.resolutions(atlas.gaps if paths else ())
    return {
        path
        for path, resolution in resolutions.items()
        if any(not paths.isdisjoint(each.expected) for each in resolution.unresolved)
    }
