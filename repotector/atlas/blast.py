"""Who depends on a set of files, and from how far."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from repotector.atlas.atlas import Atlas


def dependents(
    atlas: Atlas, changed: Iterable[str], stranded: Iterable[str] = ()
) -> dict[str, int]:
    """Each file that imports a changed one, directly or not, with the fewest imports between.

    `stranded` files count as direct importers: theirs is an import that the atlas no longer has.
    """
    seen = set(changed)
    frontier = _importers(atlas.importers_of(seen)).union(stranded) - seen
    distances: dict[str, int] = {}
    distance = 1
    while frontier:
        distances.update(dict.fromkeys(frontier, distance))
        seen |= frontier
        frontier = _importers(atlas.importers_of(frontier)) - seen
        distance += 1
    return distances


def _importers(by_target: Mapping[str, Mapping[str, int]]) -> set[str]:
    return set().union(*by_target.values())


def still_expecting(atlas: Atlas, absent: set[str]) -> set[str]:
    """The files with an import that only one of these absent paths would satisfy."""
    resolutions = atlas.resolutions(atlas.gaps if absent else ())
    return {
        path
        for path, resolution in resolutions.items()
        if any(not absent.isdisjoint(each.expected) for each in resolution.unresolved)
    }
