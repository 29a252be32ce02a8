"""The parties to a trial merge: the integration branch, a ref, and the worktrees that hold work."""

from __future__ import annotations

import os
import time
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from repotector.base.errors import RepotectorError
from repotector.base.text import one_line, show_path
from repotector.git.checkouts import Checkout
from repotector.git.repository import Repository
from repotector.git.snapshot import Snapshot
from repotector.git.squashes import MergeStatus, MergeStatuses
from repotector.git.worktree import WorktreeScan

INTEGRATION, WORKTREE, REF, FETCHED = "integration", "worktree", "ref", "fetched"

_DAY = 24 * 3600
IDLE_DAYS = 14
# Work seldom resumes on a branch that was squash-merged, and looking costs a scan of each.
_SQUASHED_IDLE_DAYS = 1
_SCANS_AT_ONCE = 8


class Side(NamedTuple):
    name: str
    kind: str
    snapshot: Snapshot = Snapshot(None)
    status: MergeStatus | None = None
    """How the side relates to the integration branch. None if it is merged whole, as `git merge`
    would do, and not just for its own changes."""
    root: str = ""
    error: RepotectorError | None = None
    """Why it cannot be merged now."""

    @property
    def unread(self) -> list[str]:
        """The edited files that a commit would include, but whose content could not be read."""
        return sorted({*self.snapshot.opaque}.difference(self.snapshot.held_back))

    @property
    def holds_work(self) -> bool:
        is_merged = self.status and self.status.is_merged(self.snapshot.commit)
        return bool(self.error or self.snapshot.changes or self.unread or not is_merged)


class Survey(NamedTuple):
    here: Side
    others: list[Side]
    """The other worktrees that hold unmerged work."""
    merged: int
    idle: int
    """How many worktrees were left out as long unused. `merged` counts those with nothing to
    merge."""
    occupied: Sequence[Side] = ()
    """Those of the `merged` in which somebody is at work."""


def ref_side(repo: Repository, ref: str) -> Side:
    try:
        return Side(one_line(ref), REF, Snapshot(repo.commit(show_path(ref))))
    except RepotectorError as error:
        return Side(one_line(ref), REF, error=error)


def survey(
    repo: Repository,
    snapshot: Snapshot,
    checkouts: list[Checkout],
    integration: Side | None = None,
    occupied: Collection[str] = (),
    known: Mapping[str, Snapshot] = {},
) -> Survey:
    """This worktree, whose files are `snapshot`, and the others that hold unmerged work.

    A worktree whose root is `occupied` is never idle. One that is `known` is not scanned again.
    """
    tip = integration and integration.snapshot.commit
    statuses = MergeStatuses(repo, tip) if tip else None
    own = next(each for each in checkouts if each.location == repo.location)
    names = worktree_names(checkouts)
    here = _side(own._replace(head=snapshot.commit), names, integration, statuses)
    looked_at: list[tuple[Checkout, Side]] = []
    merged = idle = 0
    for checkout in checkouts:
        if checkout is own:
            continue
        is_occupied = checkout.location.root in occupied
        unused_days = 0 if is_occupied else (time.time() - checkout.last_used) / _DAY
        if unused_days > IDLE_DAYS:
            idle += 1
            continue
        side = _side(checkout, names, integration, statuses)
        is_squashed = not side.holds_work and side.status and side.status.squashed
        if is_squashed and unused_days > _SQUASHED_IDLE_DAYS:
            merged += 1
        else:
            looked_at.append((checkout, side))
    if statuses:
        statuses.save()
    scanned = _scanned(repo, looked_at, known)
    others = sorted((side for side in scanned if side.holds_work), key=lambda side: side.name)
    merged += len(scanned) - len(others)
    in_use = [side for side in scanned if side.root in occupied and not side.holds_work]
    return Survey(here._replace(snapshot=snapshot), others, merged, idle, in_use)


def worktree_side(
    repo: Repository, checkout: Checkout, checkouts: list[Checkout], integration: Side
) -> Side:
    """One of the `checkouts` with its uncommitted work, however long it has been unused."""
    tip = integration.snapshot.commit
    statuses = MergeStatuses(repo, tip) if tip else None
    side = _side(checkout, worktree_names(checkouts), integration, statuses)
    return _scanned(repo, [(checkout, side)], {})[0]


def worktree_names(checkouts: list[Checkout]) -> dict[str, str]:
    """A distinct name for each worktree, by its root.

    That is its branch or, if it is detached, enough of its path to tell it apart, since some
    clients give all their worktrees one folder name.
    """
    names = {each.location.root: each.branch for each in checkouts if each.branch}
    alike: dict[str, list[str]] = {}
    for root in (each.location.root for each in checkouts if not each.branch):
        alike.setdefault(os.path.basename(root), []).append(root)
    for roots in alike.values():
        try:
            shared = os.path.commonpath([os.path.dirname(root) for root in roots])
            names |= {root: f"{os.path.relpath(root, shared)} (detached)" for root in roots}
        except ValueError:  # They are on different drives.
            names |= {root: f"{root} (detached)" for root in roots}
    return names


def _side(
    checkout: Checkout,
    names: dict[str, str],
    integration: Side | None,
    statuses: MergeStatuses | None,
) -> Side:
    root = checkout.location.root
    name = names[root]
    if integration and name == integration.name:
        name += " (worktree)"
    side = Side(show_path(name), WORKTREE, Snapshot(checkout.head), root=root)
    try:
        head = _mergeable_head(checkout, side.name)
        return side._replace(status=statuses.of(head) if statuses else None)
    except RepotectorError as error:
        return side._replace(error=error)


def _mergeable_head(checkout: Checkout, name: str) -> str:
    """The worktree's HEAD. Raises if it cannot be merged now, as in the middle of a rebase."""
    place = show_path(checkout.location.root)
    if checkout.is_lost:
        raise RepotectorError(
            f"{name} has lost its link to this clone", f"run `git worktree repair {place}`"
        )
    if command := checkout.unfinished_command:
        end = "reset`" if command == "bisect" else "--continue` or `--abort`"
        raise RepotectorError(
            f"{name} is in the middle of a {command}",
            f"finish it with `git {command} {end} in {place}",
        )
    if checkout.head is None:
        raise RepotectorError(f"{name} has no commit yet", "make a first commit")
    return checkout.head


def _scanned(
    repo: Repository, worktrees: list[tuple[Checkout, Side]], known: Mapping[str, Snapshot]
) -> list[Side]:
    """Each side with its uncommitted work."""
    sides, ready = [], []
    for checkout, side in worktrees:
        if side.error:
            sides.append(side)
        elif side.root in known and known[side.root].commit == checkout.head:
            sides.append(side._replace(snapshot=known[side.root]))
        else:
            ready.append((checkout, side))
    for start in range(0, len(ready), _SCANS_AT_ONCE):
        scans = []
        for checkout, side in ready[start : start + _SCANS_AT_ONCE]:
            try:
                scans.append((side, WorktreeScan(checkout.open(repo))))
            except RepotectorError as error:
                sides.append(side._replace(error=error))
        for side, scan in scans:
            try:
                sides.append(side._replace(snapshot=scan.finish()))
            except RepotectorError as error:
                scan.abandon()
                sides.append(side._replace(error=error))
    return sides
