"""Warnings for a granted claim: who works on related files, and what was left unfinished."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from repotector.base.errors import CorruptCacheError, RepotectorError
from repotector.base.text import count, one_line, show_path, some
from repotector.intent.zones import Zone, inside
from repotector.register.claims import Claim, clashing
from repotector.register.visits import BRIEFED, WORKED, Visit
from repotector.visits.journal_view import last_briefing
from repotector.visits.presence import holder_name
from repotector.workspace.register_access import has_worktree, in_worktree
from repotector.workspace.workspace import Workspace

if TYPE_CHECKING:
    from repotector.atlas.atlas import Atlas

_RECENT_VISITS = 10


class Unfinished(NamedTuple):
    who: str
    visit: str
    reason: str
    worktree: str
    files: list[str]

    def text(self) -> str:
        return one_line(
            f"{self.who} (visit {self.visit}) was departed because {self.reason}, and left "
            f"unfinished work in {show_path(self.worktree)}: {some(self.files, 8)}",
            700,
        )


def unfinished_work(workspace: Workspace, zones: Sequence[Zone]) -> list[Unfinished]:
    """What visits that were cut off left uncommitted in `zones`, or under a claim on them."""
    register = workspace.register
    found = []
    ended = register.visits.ended((WORKED, BRIEFED), _RECENT_VISITS)
    for visit in (each for each in ended if each.why_ended and not each.is_remote):
        left = last_briefing(workspace, visit)
        if not (left and left.unfinished and has_worktree(workspace, visit)):
            continue
        takes_over = clashing(register.claims.of(visit, released_too=True), zones)
        files = left.unfinished if takes_over else inside(zones, left.unfinished)
        if files := _still_uncommitted(workspace, visit, files):
            found.append(Unfinished(visit.who, visit.id, left.reason, visit.worktree, files))
    return found


def _still_uncommitted(workspace: Workspace, visit: Visit, files: Sequence[str]) -> list[str]:
    if not files:
        return []
    try:
        dirty = in_worktree(workspace, visit, lambda there: there.snapshot.changes)
    except RepotectorError:
        return list(files)
    return [path for path in files if path in dirty]


def near_misses(workspace: Workspace, visit: Visit, zones: Sequence[Zone]) -> list[str]:
    """Other visits' edits inside `zones`, and imports between `zones` and their claims."""
    claims = workspace.register.claims
    others = [each for each in workspace.register.visits.live() if each.id != visit.id]
    edits = claims.edited_by(others)
    ours = set(inside(zones, (edit.zone.name for edit in edits)))
    edits = [edit for edit in edits if edit.zone.name in ours]
    warnings = [
        f"{holder} has edited {one_line(some([file.name for file in files]), 300)}"
        for holder, files in _by_holder(edits).items()
    ]
    held = _by_holder(claims.held_by(others))
    if not held:
        return warnings
    try:
        return [*warnings, *_couplings(workspace.atlas, zones, held)]
    except CorruptCacheError:
        raise
    except RepotectorError as error:
        return [*warnings, f"could not check imports between zones: {one_line(error.message)}"]


def _by_holder(claims: Sequence[Claim]) -> dict[str, list[Zone]]:
    zones: dict[str, list[Zone]] = {}
    for claim in claims:
        zones.setdefault(holder_name(claim.visit), []).append(claim.zone)
    return zones


def _couplings(atlas: Atlas, zones: Sequence[Zone], held: dict[str, list[Zone]]) -> Iterator[str]:
    ours = _files_in(atlas, zones)
    for holder, their_zones in held.items():
        theirs = _files_in(atlas, their_zones)
        directions = (("imports", ours, theirs), ("is imported by", theirs, ours))
        for relation, sources, targets in directions:
            if edges := _imports(atlas, sources, targets):
                example = one_line(" imports ".join(map(show_path, min(edges))), 300)
                amount = count(len(edges), "import")
                yield f"your zone {relation} the zone of {holder}: {example} ({amount} in all)"


def _imports(atlas: Atlas, sources: set[str], targets: set[str]) -> list[tuple[str, str]]:
    importers = atlas.importers_of(targets if sources else ())
    return [
        (source, target)
        for target in targets.intersection(importers)
        for source in importers[target]
        if source in sources
    ]


def _files_in(atlas: Atlas, zones: Sequence[Zone]) -> set[str]:
    """The files in these zones.

    Only the folders where the zones start are listed, so that a small claim is cheap in a large
    repository.
    """
    candidates = set()
    for zone in zones:
        for glob, start in zip(zone.globs, zone.starts, strict=True):
            is_plain = start == glob
            candidates.update([start] if is_plain else atlas.paths_under(start.rpartition("/")[0]))
    return set(inside(zones, candidates))
