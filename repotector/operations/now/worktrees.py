"""Each worktree that holds work or an agent: its own verdict, and what is amiss there."""

from __future__ import annotations

import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing
from typing import Any, NamedTuple

from repotector.base.text import count, show_path, some
from repotector.git.snapshot import Snapshot
from repotector.merge.sides import FETCHED, Side
from repotector.operations.merge_check.check import survey_work
from repotector.operations.merge_check.occupants import read_occupants
from repotector.operations.merge_check.setting import MergeSetting
from repotector.operations.now import need
from repotector.operations.now.agents import named_with, place_of, task_of
from repotector.operations.now.need import Need, command_line, could_not_tell
from repotector.operations.now.own_verdict import Findings, Judge, OwnVerdict
from repotector.operations.now.waiting import awaiting_approval
from repotector.register.visits import ENDED, KILLED, SILENT, Visit
from repotector.visits.attribution import delta_of
from repotector.visits.bounds import Strays, strays_among
from repotector.visits.briefing import iso_time
from repotector.workspace.register_access import in_worktree
from repotector.workspace.workspace import Workspace

_LATEST_LEAVERS = 100
_CUT_OFF = {KILLED: "was killed", SILENT: "lapsed"}


class Worktree(NamedTuple):
    side: Side
    branch: str
    own: OwnVerdict | None
    """None if it has not been judged yet."""
    inside: Sequence[Visit]
    leaver: Visit | None
    """With nobody inside, the last visit that was."""

    @property
    def name(self) -> str:
        return named_with(self.side.name, [visit.who for visit in self.inside])

    @property
    def about(self) -> dict[str, str]:
        return {"agent": self.inside[0].id} if self.inside else {"place": place_of(self.side.root)}

    def data(self) -> dict[str, Any]:
        side, own, leaver = self.side, self.own, self.leaver
        return {
            "place": place_of(side.root),
            "worktree": side.root,
            "where": side.name,
            "branch": self.branch,
            "verdict": own and own.verdict,
            "regressions": own and own.failures,
            "files": own and len(own.files),
            "isPushedOnly": side.kind == FETCHED,
            "last": leaver and leaver_data(leaver),
        }


class Worktrees(NamedTuple):
    target: str
    """The integration branch."""
    all: list[Worktree]
    needs: list[Need]

    def data(self) -> dict[str, Any]:
        return {
            "target": self.target,
            "worktrees": [each.data() for each in self.all],
            "needs": [each.data() for each in self.needs],
            "isPartial": any(each.own is None for each in self.all),
        }


def worktrees(
    workspace: Workspace, scanned: Mapping[str, Snapshot] = {}, seconds: float = float("inf")
) -> Worktrees:
    """Each worktree with its own verdict.

    `scanned` holds, by root, those that need no new scan. After `seconds` of judging, the rest are
    left for the next call, which finds these ones kept.
    """
    with closing(MergeSetting(workspace.tolerating_broken_intent(), scanned)) as setting:
        occupants, judge = read_occupants(workspace), Judge(workspace, setting)
        found, _ = survey_work(workspace, setting, occupants, setting.worktrees)
        branches = {each.location.root: each.branch for each in setting.worktrees}
        leavers = _leavers(workspace)
        listed, deadline = [], time.monotonic() + seconds
        for side in (found.here, *found.others, *found.occupied):
            inside = [visit for visit in occupants.visits if visit.worktree == side.root]
            if inside or side.holds_work:
                own = judge.verdict(side) if time.monotonic() < deadline else judge.kept(side)
                leaver = None if inside else leavers.get(side.root)
                listed.append(Worktree(side, branches.get(side.root, ""), own, inside, leaver))
        target, broken = setting.integration.name, judge.of_integration()
    needs = [_failing(target, broken, len(broken), {"view": "gates"})] if broken else []
    needs += (each for worktree in listed for each in _needs(workspace, worktree))
    return Worktrees(target, listed, needs)


def leaver_data(visit: Visit) -> dict[str, Any]:
    how = _CUT_OFF.get(visit.why_ended, "was ended" if visit.why_ended else "departed")
    named = {"visit": visit.id, "who": visit.who, "task": task_of(visit)}
    return {**named, "how": how, "why": visit.why_ended, "at": iso_time(visit.seen)}


def ended_if_gone(visit: Visit, now: int) -> Visit:
    """An open visit whose agent is gone, as it will be once a sweep has ended it."""
    return visit._replace(why_ended=visit.why_gone(now)) if visit.is_open else visit


def strayed(workspace: Workspace, visit: Visit, changed: Sequence[str]) -> Strays:
    """The visit's own files that are off its claims, and those that its mission forbids.

    Telling its own files from others' takes git, so that is done only if some are out of bounds.
    """
    claims = workspace.register.claims
    if not visit.mission or visit.is_remote:
        return Strays()
    if changed and not any(strays_among(changed, [visit], claims)):
        return Strays()
    touched = in_worktree(workspace, visit, lambda there: delta_of(there, visit)).touched
    return strays_among(touched, [visit], claims)


def _leavers(workspace: Workspace) -> dict[str, Visit]:
    visits, now = workspace.register.visits, workspace.register.now()
    found = [ended_if_gone(each, now) for each in visits.open() if each.why_gone(now)]
    found += visits.ended(ENDED, _LATEST_LEAVERS)
    return {visit.worktree: visit for visit in sorted(found, key=lambda visit: visit.seen)}


def _needs(workspace: Workspace, worktree: Worktree) -> Iterator[Need]:
    side, _, own, inside, leaver = worktree
    if own is None:
        return
    if own.regressions:
        yield _failing(worktree.name, own.regressions, own.failures, worktree.about)
    if own.holds:
        yield _held(worktree, own.holds)
    yield from (could_not_tell(*doubt) for doubt in own.doubts)
    # Only work on the integration branch itself can be committed and leave nothing unmerged.
    for visit in inside if own.files or side.name.endswith("(worktree)") else ():
        yield from _strays(workspace, visit, side.name, own.files)
    if leaver and leaver.why_ended in _CUT_OFF and side.snapshot.changes:
        uncommitted = sorted(side.snapshot.changes)
        yield Need(
            need.CUT_OFF,
            f"{named_with(side.name, [leaver.who])} {_CUT_OFF[leaver.why_ended]}, and left "
            + count(len(uncommitted), "uncommitted file"),
            "start an agent there again, or commit or discard its work",
            some(list(map(show_path, uncommitted))),
            about=worktree.about,
        )


def _failing(name: str, found: Findings, total: int, about: Mapping[str, str]) -> Need:
    first, more = found[0], f" (and {total - 1:,} more)" if total > 1 else ""
    return Need(
        need.FAILING,
        f"{name} fails its own gates",
        first["fix"] or "have it mended",
        f"{first['message']}{more}",
        first["path"],
        first["line"],
        about={**about, "file": first["path"]},
    )


def _held(worktree: Worktree, holds: Findings) -> Need:
    side, first = worktree.side, holds[0]
    waiting = awaiting_approval(worktree.branch, first["message"])
    waiting = waiting._replace(path=first["path"], line=first["line"])
    if worktree.branch and not any(each["path"] in side.snapshot.changes for each in holds):
        return waiting
    paths = protected_among(holds, side)
    command = command_line("-C", side.root, "accept", *paths, "--why", "REASON")
    return waiting._replace(
        title=f"{worktree.name} has made a change that needs your approval",
        next_step=waiting.next_step if paths else "approve its branch once this is committed",
        command=command if paths else "",
        about=worktree.about,
    )


def protected_among(holds: Findings, side: Side) -> list[str]:
    """The protected files whose uncommitted changes wait. They cannot be committed unapproved."""
    paths = {each["path"] for each in holds if each["gate"] == "protected-paths"}
    return sorted(paths.intersection(side.snapshot.changes))


def _strays(
    workspace: Workspace, visit: Visit, where: str, changed: Sequence[str]
) -> Iterator[Need]:
    off_claim, forbidden = strayed(workspace, visit, changed)
    if paths := forbidden or off_claim:
        what = "that its mission forbids" if forbidden else "outside its mission's claims"
        yield Need(
            need.FORBIDDEN if forbidden else need.OFF_CLAIM,
            f"{named_with(where, [visit.who])} changed {count(len(paths), 'file')} {what}",
            "read the change, and tell it to undo that if it is not wanted",
            some(list(map(show_path, paths))),
            about={"agent": visit.id, "file": paths[0]},
        )
