"""Tells whether anything that the control room shows may have changed."""

from __future__ import annotations

import hashlib
import os
import time
from collections.abc import Callable, Iterator
from typing import Any

from repotector.base.errors import RepotectorError
from repotector.base.files import read_inside
from repotector.decisions.disk import record_files
from repotector.gates.approval_files import approvals_stamp
from repotector.gates.baseline import BASELINE_PATH
from repotector.git.branches import branch_tips
from repotector.git.checkouts import checkouts
from repotector.git.worktree import worktree_snapshot
from repotector.intent import INTENT_PATH
from repotector.merge.sides import IDLE_DAYS
from repotector.operations.now.scans import share_scans
from repotector.workspace.records import layout_of
from repotector.workspace.workspace import Workspace

# Scanning worktrees takes no more than about this share of one core, whatever their size.
_SCANNING_SHARE = 0.3
_FIRST_COST = 0.3
_DAY = 24 * 3600


def pulse(workspace: Workspace) -> dict[str, Any]:
    """`stamp` is the same for as long as the register and our own files are. It is quick."""
    return {"stamp": _digest(_register, workspace) + _digest(_policy, workspace)}


class Scan:
    def __init__(self) -> None:
        self._last_cost = _FIRST_COST

    def take(self, workspace: Workspace) -> dict[str, Any]:
        """`stamp` is the same for as long as the worktrees are. `rest` is the seconds to wait."""
        start, spent = time.monotonic(), _cpu_seconds()
        stamp = _digest(_worktrees, workspace)
        # Waiting for a core on a busy machine is no cost, but Windows does not count git's time.
        cost = max(_cpu_seconds() - spent, (time.monotonic() - start) * _SCANNING_SHARE)
        # One slow scan, as from a cold disk, must not hold up the next for minutes.
        usual, self._last_cost = min(cost, self._last_cost), cost
        return {"stamp": stamp, "rest": usual / _SCANNING_SHARE - usual}


def _cpu_seconds() -> float:
    """Of this thread, and of the git processes that have ended."""
    times = os.times()
    return time.thread_time() + times.children_user + times.children_system


def _digest(facts: Callable[[Workspace], Iterator[object]], workspace: Workspace) -> str:
    digest = hashlib.sha256()
    try:
        for fact in facts(workspace):
            digest.update(ascii(fact).encode())
    except RepotectorError as error:
        # The panels will say what is wrong, and must be asked again once it is mended.
        digest.update(ascii(error.message).encode())
    return digest.hexdigest()[:12]


def _worktrees(workspace: Workspace) -> Iterator[object]:
    repo = workspace.repo
    scans = {repo.root: workspace.snapshot}
    yield branch_tips(repo)
    for checkout in checkouts(repo):
        # The time of use moves when something is staged.
        yield checkout, checkout.unfinished_command, checkout.last_used
        is_idle = time.time() - checkout.last_used > IDLE_DAYS * _DAY
        if checkout.location != repo.location and not is_idle:
            try:
                scans[checkout.location.root] = worktree_snapshot(checkout.open(repo))
            except RepotectorError as error:
                yield error.message
    share_scans(repo, scans)
    yield [snapshot.to_plain() for snapshot in scans.values()]


def _register(workspace: Workspace) -> Iterator[object]:
    register = workspace.register
    yield register.events.end()
    live = register.visits.live()
    yield [visit.id for visit in live]
    yield [(claim.visit.id, claim.zone.name) for claim in register.claims.edited_by(live)]
    yield register.queue.entries(), register.mailbox.unread()
    yield [lander._replace(seen=0) for lander in register.landers.live()]


def _policy(workspace: Workspace) -> Iterator[object]:
    """Git may be told to ignore our own files, and then no scan sees them."""
    root = workspace.repo.root
    yield read_inside(root, INTENT_PATH), read_inside(root, BASELINE_PATH)
    yield approvals_stamp(workspace.location)
    yield record_files(root, layout_of(workspace), [""])
