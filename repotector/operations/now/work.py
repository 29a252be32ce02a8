"""One piece of work in full: an agent's worktree, any other worktree, or a branch."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from typing import Any, NamedTuple

from repotector.base.errors import RepotectorError
from repotector.base.text import one_line, show_path
from repotector.git.snapshot import Snapshot, diff, entry_at
from repotector.git.squashes import MergeStatuses
from repotector.merge.sides import REF, Side, worktree_side
from repotector.operations.merge_check.setting import MergeSetting
from repotector.operations.now.agents import place_of
from repotector.operations.now.diffs import file_diff
from repotector.operations.now.need import digest
from repotector.operations.now.own_verdict import Judge, OwnVerdict
from repotector.operations.now.worktrees import (
    ended_if_gone,
    leaver_data,
    protected_among,
    strayed,
)
from repotector.register.visits import Visit
from repotector.visits.bounds import Strays
from repotector.visits.lookup import known_visit
from repotector.workspace.workspace import Workspace

_MOST_LISTED, _MOST_DIFFS = 1000, 12
_LINES_OF_EACH, _LINES_OF_CHOSEN = 200, 5000


class Work(NamedTuple):
    setting: MergeSetting
    judge: Judge
    side: Side
    branch: str
    own: OwnVerdict

    @property
    def uncommitted_holds(self) -> list[str]:
        return sorted({each["path"] for each in self.own.holds} & {*self.side.snapshot.changes})

    def approval(self, workspace: Workspace) -> dict[str, Any] | None:
        """What a person can approve now: these uncommitted `paths`, or with none, the branch."""
        paths, snapshot = protected_among(self.own.holds, self.side), self.side.snapshot
        if not (paths or (self.own.holds and self.branch and not self.uncommitted_holds)):
            return None
        held = [(it["id"], entry_at(workspace.repo, snapshot, it["path"])) for it in self.own.holds]
        return {"paths": paths, "version": digest(snapshot.commit, paths, held)}


@contextmanager
def opened_work(workspace: Workspace, place: str, branch: str) -> Iterator[Work]:
    """The worktree with the id `place`, or else the commits of `branch`."""
    repo = workspace.tolerating_broken_intent().repo
    with closing(MergeSetting(workspace)) as setting:
        if place:
            side, branch = _worktree(workspace, setting, place)
        elif commit := repo.find_commit(f"refs/heads/{branch}"):
            tip = setting.integration.snapshot.commit
            status = MergeStatuses(repo, tip).of(commit) if tip else None
            side = Side(show_path(branch), REF, Snapshot(commit), status)
        else:
            raise RepotectorError(f'this clone has no branch "{one_line(branch)}"')
        judge = Judge(workspace, setting)
        yield Work(setting, judge, side, branch, judge.verdict(side))


def work(
    workspace: Workspace, agent: str = "", place: str = "", branch: str = "", file: str = ""
) -> dict[str, Any]:
    """Its verdict and its diff. `agent` is a visit's id, and `file` is shown first and in full."""
    visit = (
        ended_if_gone(known_visit(workspace, agent), workspace.register.now()) if agent else None
    )
    about = {
        "last": leaver_data(visit) if visit and (visit.why_ended or not visit.is_open) else None
    }
    if visit and visit.is_remote:
        return about | {"elsewhere": "It works in another clone, whose files cannot be seen here."}
    place = place_of(visit.worktree) if visit else place
    try:
        with opened_work(workspace, place, branch) as found:
            return about | _described(workspace, found, visit, file) | {"place": place}
    except _GoneError as error:
        return about | {"elsewhere": error.message}


class _GoneError(RepotectorError):
    """The worktree that was asked for is no longer there."""


def _worktree(workspace: Workspace, setting: MergeSetting, place: str) -> tuple[Side, str]:
    for checkout in setting.worktrees:
        if place_of(checkout.location.root) == place:
            side = worktree_side(workspace.repo, checkout, setting.worktrees, setting.integration)
            return side, checkout.branch
    raise _GoneError("Its worktree is gone. `repotector rescue` lists what was saved of it.")


def _described(workspace: Workspace, found: Work, visit: Visit | None, file: str) -> dict[str, Any]:
    side, own, target = found.side, found.own, found.setting.integration.name
    is_ahead = side.status and not side.status.is_merged(side.snapshot.commit)
    off_claim, forbidden = strayed(workspace, visit, own.files) if visit else Strays()
    marks = {"isOffClaim": off_claim, "isForbidden": forbidden, "isChosen": [file]}
    return {
        **own._asdict(),
        "where": side.name,
        "branch": found.branch,
        "commit": side.snapshot.commit,
        "target": target,
        "canSubmit": bool(is_ahead and found.branch not in ("", target, target.partition("/")[2])),
        "approval": found.approval(workspace),
        "total": len(own.files),
        "files": list(_files(workspace, found, marks)) if own.files else [],
    }


def _files(
    workspace: Workspace, found: Work, marks: Mapping[str, Sequence[str]]
) -> Iterator[dict[str, Any]]:
    """The files that most need reading come first, and those have their diffs."""
    snapshot, own = found.side.snapshot, found.own
    changes = diff(workspace.repo, Snapshot(found.judge.start_of(found.side)), snapshot)
    found.judge.commit_of(found.side)
    urgent = {*marks["isForbidden"], *(each["path"] for each in (*own.regressions, *own.holds))}
    paths = sorted(changes, key=lambda it: (it not in marks["isChosen"], it not in urgent, it))
    for number, path in enumerate(paths[:_MOST_LISTED]):
        old, new = change = changes[path]
        listed = {
            "path": path,
            "status": "changed" if old and new else "added" if new else "deleted",
            "isUncommitted": path in snapshot.changes,
            **{name: path in marked for name, marked in marks.items()},
        }
        if number < _MOST_DIFFS:
            lines = _LINES_OF_CHOSEN if listed["isChosen"] else _LINES_OF_EACH
            listed |= file_diff(found.setting.trials.objects, snapshot, path, change, lines)
        yield listed
