"""Ends a visit and keeps its briefing, whether its agent departed or is gone."""

from __future__ import annotations

from contextlib import suppress

from repotector.base.errors import CorruptCacheError, RepotectorError
from repotector.base.scrubbing import SUMMARY_LIMIT, scrubbed
from repotector.base.text import one_line
from repotector.operations.verdicts import Checks
from repotector.register.backend import ReadOnlyError, RegisterError
from repotector.register.visits import Visit
from repotector.visits.arrival import on_its_branch
from repotector.visits.attribution import Delta
from repotector.visits.briefing import Briefing
from repotector.visits.departure import briefing_of, record_departure, whole_delta
from repotector.visits.evidence import evidence_pack
from repotector.visits.journal_view import last_briefing, write_journal_view
from repotector.visits.lookup import known_visit
from repotector.workspace.register_access import despite_outage, in_worktree
from repotector.workspace.workspace import Workspace


def abandon(workspace: Workspace, visit_id: str, reason: str, summary: str = "") -> None:
    """End a visit on its agent's behalf. It does nothing to a visit that has ended already."""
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
            record_departure(
                workspace, visit, briefing_of(visit, summary, reason, unknown), unknown
            )


def end_visit(
    checks: Checks, visit: Visit, summary: str, reason: str, declared: list[dict[str, str]]
) -> Briefing | None:
    """End the visit and return its briefing, or None if another call was first.

    The register is locked only after the slow checks.
    """
    visit = on_its_branch(checks.workspace, visit)
    delta = whole_delta(checks.workspace, visit)
    if not visit.is_open and (earlier := last_briefing(checks.workspace, visit)):
        summary = summary or earlier.summary
    pack = evidence_pack(checks.workspace, visit, delta, checks.verify(visit, delta), declared)
    briefing = briefing_of(visit, summary, reason, delta)._replace(evidence=pack)
    return record_departure(checks.workspace, visit, briefing, delta)
