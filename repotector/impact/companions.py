"""Files that history says change together with the changed ones."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Set
from typing import NamedTuple

_FEWEST_COMMITS = 3
_LEAST_SHARE = 0.5


class Companion(NamedTuple):
    path: str
    of: str
    together: int
    commits: int
    """Those that touched `of`."""


def companions(commits: Iterable[tuple[str, ...]], changed: Set[str]) -> list[Companion]:
    """Those that are not among `changed`, the most faithful first."""
    touches: Counter[str] = Counter()
    pairs: Counter[tuple[str, str]] = Counter()
    for paths in commits:
        if not changed.isdisjoint(paths):
            ours = [path for path in paths if path in changed]
            touches.update(ours)
            pairs.update((path, of) for path in paths if path not in changed for of in ours)
    found = [
        Companion(path, of, together, touches[of])
        for (path, of), together in pairs.items()
        if together >= max(_FEWEST_COMMITS, _LEAST_SHARE * touches[of])
    ]
    best: dict[str, Companion] = {}
    for each in sorted(found, key=lambda each: (-each.together / (each.commits + 1), each)):
        best.setdefault(each.path, each)
    return list(best.values())
