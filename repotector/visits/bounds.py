"""Which files lie outside what some visits claimed, or inside what their missions forbid."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from repotector.decisions.layout import CANDIDATE_FOLDER
from repotector.intent.zones import Zone, inside
from repotector.register.claims import Claims
from repotector.register.visits import Visit


class Strays(NamedTuple):
    off_claim: Sequence[str] = ()
    """Empty if nothing was claimed, since nothing was then promised."""
    forbidden: Sequence[str] = ()


def strays_among(paths: Sequence[str], visits: Sequence[Visit], claims: Claims) -> Strays:
    """Those of `paths` that the visits did not claim, or that their missions forbid.

    A claim counts even if it has been released since.
    """
    claimed = [each.zone for visit in visits for each in claims.of(visit, released_too=True)]
    missions = [visit.mission for visit in visits if visit.mission]
    forbidden = [Zone.from_plain(z) for each in missions for z in each.get("forbiddenZones", ())]
    is_bound = bool(claimed) or any(each.get("claimPaths") for each in missions)
    covered = {*inside(claimed, paths), *filter(_is_candidate_record, paths)}
    off_claim = [path for path in paths if is_bound and path not in covered]
    return Strays(off_claim, inside(forbidden, paths))


def _is_candidate_record(path: str) -> bool:
    return path.endswith(".md") and path.split("/")[-2:-1] == [CANDIDATE_FOLDER]
