"""Finds the fewest branches that bring about a fault, in as few tries as it can."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping, Sequence
from itertools import accumulate
from typing import TypeVar

from repotector.atlas.atlas import Atlas
from repotector.merge.landing.candidates import Candidate

Suspect = TypeVar("Suspect")

# The weight of a branch that no import leads to. A test may read a file or start a program.
_UNRELATED = 0.002
_FARTHEST = 8


def suspicion(
    atlas: Atlas, failing: Collection[str], branches: Sequence[Candidate]
) -> dict[Candidate, float]:
    """How likely each branch is to have broken these files, which are in its blast radius or not.

    The fewer imports lie between a failing file and one that a branch changed, the likelier.
    """
    weights = dict.fromkeys(branches, _UNRELATED)
    # A check that runs in a subfolder names files from there.
    ring = {
        path
        for named in failing
        for path in atlas.named(named.rpartition("/")[2])
        if f"/{path}".endswith(f"/{named}")
    }
    seen = set(ring)
    for distance in range(_FARTHEST):
        for branch in branches:
            if not branch.paths.isdisjoint(ring):
                weights[branch] = max(weights[branch], 1 / (1 + distance) ** 2)
        if _UNRELATED not in weights.values():
            break
        resolutions = atlas.resolutions(sorted(ring)).values()
        ring = {link.target for each in resolutions for link in each.links} - seen
        seen |= ring
    return weights


def fewest_guilty(
    ranked: Sequence[Suspect],
    weights: Mapping[Suspect, float],
    shows: Callable[[list[Suspect]], bool],
) -> list[Suspect]:
    """A set of suspects that shows the fault, and would not if one were taken away.

    The fault is known to show with all of `ranked`, and not with none. Each try splits the weight
    that is left in half, so good weights save tries and bad ones only cost some.
    """
    guilty: list[Suspect] = []
    rest = list(ranked)
    while rest and not (guilty and shows(guilty)):
        too_few, enough = 0, len(rest)
        while enough - too_few > 1:
            middle = too_few + _half_way([weights[each] for each in rest[too_few:enough]])
            if shows(guilty + rest[:middle]):
                enough = middle
            else:
                too_few = middle
        guilty.append(rest[enough - 1])
        rest = rest[: enough - 1]
    return guilty


def _half_way(weights: list[float]) -> int:
    """How many of the first weights come nearest to half of them all. Never none or all."""
    sums = list(accumulate(weights))
    return min(range(1, len(weights)), key=lambda taken: abs(2 * sums[taken - 1] - sums[-1]))
