"""Files that history says change together with the changed ones."""

from __future__ import annotations

from collections.abc import Iterable, Set

from repotector.git.cochanges import Cochange, cochanges

_LEAST_SHARE = 0.5

Companion = Cochange
"""Its `path` was not changed, though it usually changes with `of`, which was."""


def companions(commits: Iterable[tuple[str, ...]], changed: Set[str]) -> list[Companion]:
    """Those that are not among `changed`, the most faithful first."""
    near = (paths for paths in commits if not changed.isdisjoint(paths))
    found = [each for each in cochanges(near, changed, _LEAST_SHARE) if each.path not in changed]
    best: dict[str, Companion] = {}
    for each in sorted(found, key=lambda each: (-each.together / (each.commits + 1), each)):
        best.setdefault(each.path, each)
    return list(best.values())
