"""Which files change together, counted over the paths of commits."""

from __future__ import annotations

from collections import Counter
from collections.abc import Container, Iterable, Sequence
from typing import NamedTuple

_FEWEST_COMMITS = 3


class Cochange(NamedTuple):
    path: str
    of: str
    together: int
    """The commits that touched both `path` and `of`."""
    commits: int
    """The commits that touched `of`."""


def cochanges(
    commits: Iterable[Sequence[str]], of: Container[str], least_share: float
) -> list[Cochange]:
    """The files that at least `least_share` of the commits to one of `of` changed too."""
    touches: Counter[str] = Counter()
    pairs: Counter[tuple[str, str]] = Counter()
    for paths in commits:
        if ours := [path for path in paths if path in of]:
            touches.update(ours)
            pairs.update((path, own) for own in ours for path in paths if path != own)
    return [
        Cochange(path, own, together, touches[own])
        for (path, own), together in pairs.items()
        if together >= max(_FEWEST_COMMITS, least_share * touches[own])
    ]
