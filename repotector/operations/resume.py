"""Takes up an open visit for a call that names it. One whose agent was gone is ended first."""

from __future__ import annotations

from contextlib import suppress

from repotector.base.errors import RepotectorError
from repotector.base.text import one_line, some
from repotector.operations.depart.ending import abandon
from repotector.register.backend import ReadOnlyError
from repotector.register.visits import Visit
from repotector.visits.arrival import on_its_branch, reopen
from repotector.visits.lookup import known_visit
from repotector.visits.unpushed import post_work
from repotector.workspace.register_access import (
    despite_outage,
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
