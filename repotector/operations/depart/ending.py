"""Ends a visit and keeps its briefing, whether its agent departed or is gone."""

from __future__ import annotations

from contextlib import suppress

from repotector.base.errors import CorruptCacheError, RepotectorError
from repotector.base.scrubbing import SUMMARY_LIMIT, scrubbed
from repotector.base.text import one_line
from repotector.git.pins import unpin
from repotector.register.backend import ReadOnlyError, RegisterError, UnreachableError
from repotector.register.visits import SILENT, Visit
from repotector.visits.arrival import on_its_branch
from repotector.visits.attribution import Delta, delta_of
from repotector.visits.briefing import Briefing, quoted
from repotector.visits.evidence import Checks, evidence_pack
from repotector.visits.journal_view import last_briefing, write_journal_view
from repotector.workspace.register_access import despite_outage, in_worktree
from repotector.workspace.workspace import Workspace


def abandon(workspace: Workspace, visit_id: str, reason: str, summary: str = "") -> None:
    """The automatic departure. It does nothing to a visit that has ended."""
    words = scrubbed(summary, SUMMARY_LIMIT)

    def end() -> None:
        visit = known_visit(workspace, visit_id)
        if visit.is_open:
            _end_all(workspace, [(visit, reason)], words)

    despite_outage(workspace, end)


def sweep(workspace: Workspace) -> None:
    """Depart every visit whose agent was killed, went silent or lost its worktree."""
    register = workspace.register
    with suppress(ReadOnlyError):
        register.visits.reset_future_times()
    now = register.now()
    gone: dict[str, list[tuple[Visit, str]]] = {}
    for visit in register.visits.open():
        if reason := visit.why_gone(now):
            gone.setdefault(visit.worktree, []).append((visit, reason))
    # Only here can it be told what these really did.
    for visit in register.visits.ended_elsewhere() if register.is_shared else ():
        gone.setdefault(visit.worktree, []).append((visit, visit.why_ended))
    # Readers leave out the gone visits themselves, and a writer is about to be told.
    with suppress(ReadOnlyError):
        for leavers in gone.values():
            _end_all(workspace, leavers)


def _end_all(workspace: Workspace, leavers: list[tuple[Visit, str]], summary: str = "") -> None:
    """End these visits to one worktree, each for its reason."""

    def end_there(there: Workspace) -> None:
        checks = Checks(there)
        for visit, reason in leavers:
            end_visit(checks, visit, summary, reason, [])
        write_journal_view(there)

    first, _ = leavers[0]
    try:
        in_worktree(workspace, first, end_there)
    except (RegisterError, CorruptCacheError):
        raise
    except RepotectorError as error:
        # One broken worktree must not keep its claims, nor shut everybody else out.
        unknown = Delta(incomplete=(one_line(error.message),))
        for visit, reason in leavers:
            _record(workspace, visit, _briefing(visit, summary, reason, unknown), unknown)


def known_visit(workspace: Workspace, visit_id: str) -> Visit:
    """The visit with this id, open or not. Raises if there is none."""
    visit = workspace.register.visits.get(visit_id)
    if visit is None and workspace.register.is_copy:
        raise UnreachableError(
            "could not tell: the team's register is unreachable, and no such visit began here",
            "see `repotector doctor`",
        )
    if visit is None:
        raise RepotectorError(
            f"unknown visit {quoted(visit_id, 40)}", "use the id from your handshake, or handshake"
        )
    return visit


def end_visit(
    checks: Checks, visit: Visit, summary: str, reason: str, declared: list[dict[str, str]]
) -> Briefing | None:
    """Records the briefing, unless another call was first. It locks only after its slow checks."""
    visit = on_its_branch(checks.workspace, visit)
    delta = _whole_delta(checks.workspace, visit)
    if not visit.is_open and (earlier := last_briefing(checks.workspace, visit)):
        summary = summary or earlier.summary
    pack = evidence_pack(checks, visit, delta, declared)
    briefing = _briefing(visit, summary, reason, delta)._replace(evidence=pack)
    return _record(checks.workspace, visit, briefing, delta)


def _whole_delta(workspace: Workspace, visit: Visit) -> Delta:
    """With what the visit touched before a lapse."""
    try:
        delta = delta_of(workspace, visit)
    except RegisterError:
        raise
    except RepotectorError as error:
        delta = Delta(incomplete=(f"its changes could not be told: {one_line(error.message)}",))
    if earlier := last_briefing(workspace, visit):
        return delta._replace(touched=tuple(sorted({*delta.touched, *earlier.touched})))
    return delta


def _briefing(visit: Visit, summary: str, reason: str, delta: Delta) -> Briefing:
    """It gets its time from the event that records it."""
    return Briefing(
        visit.id,
        at="",
        who=visit.who,
        model=visit.model,
        purpose=visit.purpose,
        user=visit.user,
        branch=visit.branch,
        summary=summary,
        reason=reason,
        touched=delta.touched,
        unattributed=delta.unattributed,
        unfinished=delta.unfinished,
        shared_with=delta.shared_with,
        incomplete=delta.incomplete,
    )


def _record(
    workspace: Workspace, visit: Visit, briefing: Briefing, delta: Delta
) -> Briefing | None:
    register = workspace.register
    report = {key: value for key, value in briefing.data().items() if value}
    with register.transaction:
        current = known_visit(workspace, visit.id)
        came_back = briefing.reason == SILENT and current.seen != visit.seen
        if came_back or current.is_open != visit.is_open:
            return None
        # An ended visit may still get its real delta from its own clone, or its agent's summary.
        lacks_delta = not current.is_remote and register.visits.entry(current) is not None
        lacks_summary = current.why_ended and not briefing.reason
        if not (current.is_open or lacks_delta or lacks_summary):
            return None
        register.claims.settle(current, delta.proven)
        register.claims.drop(current)
        event = register.visits.end(current, report)
    unpin(workspace.repo.location, visit.id)
    return Briefing.of(event)
