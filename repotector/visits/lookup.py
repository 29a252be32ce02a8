"""Finds the visit that a call is made for, and keeps it open."""

from __future__ import annotations

import os
from contextlib import suppress

from repotector.base.errors import RepotectorError
from repotector.base.text import one_line, some
from repotector.operations.depart.ending import abandon, known_visit
from repotector.register.backend import ReadOnlyError
from repotector.register.visits import ENDED, Visit
from repotector.visits.arrival import on_its_branch, reopen
from repotector.visits.caller import calling_agent
from repotector.visits.unpushed import post_work
from repotector.workspace.register_access import (
    despite_outage,
    find_visit,
    has_worktree,
)
from repotector.workspace.workspace import Workspace


class LapsedError(RepotectorError):
    """The visit had lapsed. It is open again, without its claims, so a retry goes through."""


def resume(workspace: Workspace, visit_id: str) -> Visit:
    """The open visit with this id, its lease renewed."""
    return despite_outage(workspace, lambda: _resume(workspace, visit_id))


def _resume(workspace: Workspace, visit_id: str) -> Visit:
    register, visit = workspace.register, known_visit(workspace, visit_id)
    if visit.is_remote:
        raise RepotectorError(
            f"visit {visit.id} belongs to another clone, on {one_line(visit.host, 60)}",
            "handshake here",
        )
    # A copy has not the clock that leases go by.
    if visit.is_open and not register.is_copy and (reason := visit.why_gone(register.now())):
        abandon(workspace, visit.id, reason)
        visit = known_visit(workspace, visit_id)
    if visit.is_open:
        with suppress(ReadOnlyError):
            register.visits.renew(visit)
        visit = on_its_branch(workspace, visit)
        post_work(workspace, [visit])
        return visit
    reason = visit.why_ended
    if visit.has_lapsed and has_worktree(workspace, visit):
        lost = sorted({claim.zone.name for claim in register.claims.of(visit, released_too=True)})
        reopen(workspace, visit)
        released = f", and its claims were released ({one_line(some(lost), 400)})" if lost else ""
        raise LapsedError(
            f"visit {visit.id} lapsed: {reason}{released}",
            "it is open again: repeat this call, and claim again what you still need",
        )
    if reason:
        raise RepotectorError(
            f"visit {visit.id} has ended ({reason})", "depart with your summary, or handshake again"
        )
    raise RepotectorError(f"visit {visit.id} has ended", "handshake again")


def is_open(workspace: Workspace, visit_id: str) -> bool:
    visit = find_visit(workspace, visit_id)
    return visit is not None and visit.is_open


def still_open(workspace: Workspace, visit: Visit) -> Visit:
    """Read it again inside the transaction that writes for it."""
    current = known_visit(workspace, visit.id)
    if not current.is_open:
        raise RepotectorError(f"visit {visit.id} ended during this call", "try again")
    return current


def chosen_visit(workspace: Workspace, given: str | None) -> str:
    """The visit that a command means. Unless named, it is never somebody else's."""
    if named := given or os.environ.get("REPOTECTOR_VISIT"):
        return named
    return despite_outage(workspace, lambda: _of_caller(workspace) or _by_hand(workspace))


def _of_caller(workspace: Workspace) -> str:
    key = calling_agent(workspace.repo.location)
    visit = workspace.register.visits.of_agent(key, workspace.repo.root) if key else None
    return visit.id if visit else ""


def _by_hand(workspace: Workspace) -> str:
    root = workspace.repo.root
    here = [each for each in workspace.register.visits.live() if each.worktree == root]
    candidates = [each for each in here if each.is_by_hand] or _last_if_lapsed(workspace)
    if len(candidates) == 1:
        return candidates[0].id
    listed = some([f"{each.id} ({one_line(each.who, 40)})" for each in here], 8)
    if candidates:
        raise RepotectorError(f"several visits are open here: {listed}", "name yours with --visit")
    raise RepotectorError(
        "no visit was opened here from the command line",
        "run `repotector handshake --who NAME`" + (f", or --visit one of {listed}" if here else ""),
    )


def _last_if_lapsed(workspace: Workspace) -> list[Visit]:
    """So that its holder hears of the lapse, whether or not somebody has departed it yet."""
    visits, root = workspace.register.visits, workspace.repo.root
    recent = [*visits.open(), *visits.ended(ENDED, 20)]
    ours = [each for each in recent if each.is_by_hand and each.worktree == root]
    last = sorted(ours, key=lambda each: (each.is_open, each.entered))[-1:]
    return [each for each in last if each.is_open or each.has_lapsed]
