"""Ends a visit and keeps its briefing, whether its agent departed or is gone."""

from __future__ import annotations

from contextlib import suppress

from repotector.base.errors import CorruptCacheError, RepotectorError
from repotector.base.text import one_line
from repotector.operations.verdicts import verdicts_at_departure
from repotector.register.backend import ReadOnlyError, RegisterError
from repotector.register.visits import KILLED, SILENT, STRANDED, Visit
from repotector.visits.arrival import on_its_branch
from repotector.visits.attribution import Delta
from repotector.visits.briefing import Briefing
from repotector.visits.departure import (
    briefing_of,
    keep_summary,
    kept_summary,
    record_departure,
    whole_delta,
)
from repotector.visits.evidence import Judgement, Verified, evidence_pack
from repotector.visits.journal_view import write_journal_view
from repotector.visits.lookup import known_visit
from repotector.workspace.register_access import despite_outage, in_worktree
from repotector.workspace.workspace import Workspace

_CUT_OFF = (KILLED, SILENT, STRANDED)
_NOT_RUN = Judgement("unknown", "not run (the visit was cut off)")
_UNREAD = "its worktree has not been read yet, so only edits that hooks saw are known"

Leavers = list[tuple[Visit, str]]
"""Visits to end, each with its reason."""


def abandon(workspace: Workspace, visit_id: str, reason: str) -> None:
    """End a visit on its agent's behalf. It does nothing to a visit that has ended already."""

    def end() -> None:
        visit = known_visit(workspace, visit_id)
        if visit.is_open:
            _end_in_worktree(workspace, [(visit, reason)])

    despite_outage(workspace, end)


def sweep(workspace: Workspace, most_read: int | None = 1) -> None:
    """Depart every visit whose agent was killed, went silent or lost its worktree.

    Somebody is waiting, so only `most_read` worktrees are read for what their visits changed. The
    other visits are ended from the register alone, and later sweeps read their worktrees.
    """
    register = workspace.register
    with suppress(ReadOnlyError):
        register.visits.reset_future_times()
    now = register.now()
    gone: dict[str, Leavers] = {}
    for visit in register.visits.open():
        if reason := visit.why_gone(now):
            gone.setdefault(visit.worktree, []).append((visit, reason))
    for visit in register.visits.ended_unread():
        gone.setdefault(visit.worktree, []).append((visit, visit.why_ended))
    own_first = sorted(gone, key=lambda worktree: worktree != workspace.root)
    read = own_first[:most_read]
    # Readers leave out the gone visits themselves, and a writer is about to be told.
    with suppress(ReadOnlyError):
        unread = (each for worktree in own_first[len(read) :] for each in gone[worktree])
        _end_unread(workspace, [(visit, reason) for visit, reason in unread if visit.is_open])
        for worktree in read:
            _end_in_worktree(workspace, gone[worktree])


def _end_unread(workspace: Workspace, leavers: Leavers) -> None:
    if not leavers:
        return
    register = workspace.register
    with register.transaction:
        for visit, reason in leavers:
            seen = Delta(tuple(sorted(register.claims.touched(visit))), incomplete=(_UNREAD,))
            pack = evidence_pack(workspace, visit, seen, Verified(_NOT_RUN, _NOT_RUN), [])
            briefing = briefing_of(visit, kept_summary(workspace, visit), reason, seen)
            record_departure(workspace, visit, briefing._replace(evidence=pack), None)


def _end_in_worktree(workspace: Workspace, leavers: Leavers) -> None:
    """End these visits to one worktree."""

    def end_there(there: Workspace) -> None:
        for visit, reason in leavers:
            end_visit(there, visit, "", reason, [])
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
            briefing = briefing_of(visit, kept_summary(workspace, visit), reason, unknown)
            record_departure(workspace, visit, briefing, unknown)


def end_visit(
    workspace: Workspace, visit: Visit, summary: str, reason: str, declared: list[dict[str, str]]
) -> Briefing | None:
    """End the visit and return its briefing, or None if another call was first.

    Its claims are freed and its summary stored before the slow part, which may be cut short. For a
    visit that was cut off there is no slow part, since whoever noticed that is waiting.
    """
    register = workspace.register
    visit = on_its_branch(workspace, visit)
    delta = whole_delta(workspace, visit)
    summary = summary or kept_summary(workspace, visit)
    verified = Verified(_NOT_RUN, _NOT_RUN)
    if visit.is_open and reason not in _CUT_OFF:
        with register.transaction:
            register.claims.drop(visit)
            keep_summary(register, visit, summary)
    if not reason or (visit.is_open and reason not in _CUT_OFF):
        verified = verdicts_at_departure(workspace, visit, delta, is_quick=bool(reason))
    pack = evidence_pack(workspace, visit, delta, verified, declared)
    briefing = briefing_of(visit, summary, reason, delta)._replace(evidence=pack)
    return record_departure(workspace, visit, briefing, delta)
