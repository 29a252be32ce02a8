"""Ends a visit, deliberately or because its agent is gone, and keeps its briefing."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from repotector.base.errors import CorruptCacheError, RepotectorError
from repotector.base.text import fitting, one_line, shorten
from repotector.git.pins import unpin
from repotector.operations.visiting.arrival import reopen
from repotector.operations.visiting.attribution import Delta, delta_of
from repotector.operations.visiting.briefing import Briefing, quoted
from repotector.operations.visiting.evidence import (
    Checks,
    Reported,
    declarations,
    declared_facts,
    evidence_pack,
    verified_facts,
)
from repotector.operations.visiting.journal_view import write_journal_view
from repotector.operations.visiting.notes import write_note
from repotector.operations.visiting.register_access import (
    despite_outage,
    has_worktree,
    in_worktree,
    insist,
    register_of,
    scrubbed,
)
from repotector.operations.workspace import Workspace
from repotector.register.backend import ReadOnlyError, RegisterError, UnreachableError
from repotector.register.events import DEPART
from repotector.register.visits import EMPTY, SILENT, Visit

_SUMMARY_LIMIT, _MOST_NAMES = 4000, 20
_KEPT = (
    "warning: the team's register is unreachable. This departure is kept, and the next call from "
    "this clone that gets through delivers it. Until then others still see the visit's claims."
)


class Departure(NamedTuple):
    briefing: Briefing
    remarks: Sequence[str] = ()
    note: str | None = None

    def text(self) -> str:
        briefing, pack = self.briefing, self.briefing.evidence or {}
        verified = [briefing.files(_MOST_NAMES), *verified_facts(pack, _MOST_NAMES)]
        unreported = [quoted(each, 200) for each in pack["criteriaWithoutReport"]]
        return "\n".join(
            [
                f"departed: true (visit {briefing.visit})",
                *_section("Verified by the machine", verified + briefing.caveats(_MOST_NAMES)),
                *_section("Declared by the agent, not verified", declared_facts(pack)),
                *_section("Criteria without a report", unreported),
                *self.remarks,
            ]
        )

    def data(self) -> dict[str, Any]:
        verified = (self.briefing.evidence or {})["machineVerified"]
        strayed = {key: verified[key] for key in ("offClaim", "offForbidden")}
        return {
            "departed": True,
            **self.briefing.data(),
            **strayed,
            "note": self.note,
            "remarks": self.remarks,
        }


def _section(title: str, lines: Sequence[str]) -> list[str]:
    shown = fitting([f"  {shorten(line, 700)}" for line in lines], 2100)
    cut = f" ({len(shown)} of {len(lines)}; --json has all)" if len(shown) < len(lines) else ""
    return [f"{title}{cut}:", *shown] if lines else []


def depart(
    workspace: Workspace,
    visit_id: str,
    summary: str = "",
    reports: Sequence[Reported] = (),
    decisions: Sequence[object] = (),
    feedback: object = None,
) -> Departure:
    """A visit that was departed automatically may still leave its summary this way."""
    insist(workspace)
    left = (scrubbed(summary, _SUMMARY_LIMIT), reports, decisions, feedback)
    return despite_outage(workspace, lambda: _depart(workspace, visit_id, *left))


def _depart(
    workspace: Workspace,
    visit_id: str,
    words: str,
    reports: Sequence[Reported],
    decisions: Sequence[object],
    feedback: object,
) -> Departure:
    visit = known_visit(workspace, visit_id)
    declared = declarations(visit, reports)
    if visit.why_ended and has_worktree(workspace, visit):
        visit = reopen(workspace, visit)

    def leave(there: Workspace) -> Departure:
        is_handing_over = visit.is_open and (decisions or feedback)
        remarks = _hand_over(there, visit, decisions, feedback) if is_handing_over else []
        briefing = _end(Checks(there), visit, words, "", declared) if visit.is_open else None
        if briefing is None:
            raise RepotectorError(f"visit {visit.id} has ended already", "handshake again")
        write_journal_view(there)
        shared = _shared(there, briefing) if has_worktree(there, visit) else Departure(briefing)
        kept = [_KEPT] if register_of(there).is_copy else []
        return shared._replace(remarks=[*remarks, *shared.remarks, *kept])

    return in_worktree(workspace, visit, leave)


def _hand_over(
    workspace: Workspace, visit: Visit, decisions: Sequence[object], feedback: object
) -> list[str]:
    """Before the closing snapshot, so that the new records are among the files touched."""
    from repotector.operations.decisions.capture import leave_behind

    left = leave_behind(
        workspace, who=visit.who, visit=visit.id, decisions=decisions, feedback=feedback
    )
    register_of(workspace).claims.touch(visit, (record.path for record in left.records))
    workspace.forget_files()
    return fitting(left.lines(), 1200)


def abandon(workspace: Workspace, visit_id: str, reason: str, summary: str = "") -> None:
    """The automatic departure. It does nothing to a visit that has ended."""
    words = scrubbed(summary, _SUMMARY_LIMIT)

    def end() -> None:
        visit = known_visit(workspace, visit_id)
        if visit.is_open:
            _sweep_out(workspace, [(visit, reason)], words)

    despite_outage(workspace, end)


def sweep(workspace: Workspace) -> None:
    """Depart every visit whose agent was killed or went silent."""
    register = register_of(workspace)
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
            _sweep_out(workspace, leavers)


def _sweep_out(workspace: Workspace, leavers: list[tuple[Visit, str]], summary: str = "") -> None:
    """End these visits to one worktree, each for its reason."""

    def end_all(there: Workspace) -> None:
        checks = Checks(there)
        for visit, reason in leavers:
            _end(checks, visit, summary, reason, [])
        write_journal_view(there)

    try:
        in_worktree(workspace, leavers[0][0], end_all)
    except (RegisterError, CorruptCacheError):
        raise
    except RepotectorError as error:
        # One broken worktree must not keep its claims, nor shut everybody else out.
        unknown = Delta(incomplete=(one_line(error.message),))
        for visit, reason in leavers:
            _record(workspace, visit, _briefing(visit, summary, reason, unknown), unknown)


def known_visit(workspace: Workspace, visit_id: str) -> Visit:
    visit = register_of(workspace).visits.get(visit_id)
    if visit is None and register_of(workspace).is_copy:
        raise UnreachableError(
            "could not tell: the team's register is unreachable, and no such visit began here",
            "see `repotector doctor`",
        )
    if visit is None:
        raise RepotectorError(
            f"unknown visit {quoted(visit_id, 40)}", "use the id from your handshake, or handshake"
        )
    return visit


def last_briefing(workspace: Workspace, visit: Visit) -> Briefing | None:
    event = register_of(workspace).events.get(visit.departure)
    # A copy numbers its few events by itself.
    return Briefing.of(event) if event and (event.kind, event.visit) == (DEPART, visit.id) else None


def _end(
    checks: Checks, visit: Visit, summary: str, reason: str, declared: list[dict[str, str]]
) -> Briefing | None:
    """Looks first and locks last, so that a slow look keeps nobody waiting."""
    delta = _whole_delta(checks.workspace, visit)
    if not visit.is_open and (earlier := last_briefing(checks.workspace, visit)):
        summary = earlier.summary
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
    earlier = last_briefing(workspace, visit)
    return delta._replace(touched=tuple(sorted({*delta.touched, *(earlier or delta).touched})))


def _briefing(visit: Visit, summary: str, reason: str, delta: Delta) -> Briefing:
    return Briefing(
        *(visit.id, "", visit.who, visit.model, visit.purpose, visit.user, visit.branch),
        *(summary, reason, delta.touched, delta.unattributed, delta.unfinished),
        *(delta.shared_with, delta.incomplete),
    )


def _record(
    workspace: Workspace, visit: Visit, briefing: Briefing, delta: Delta
) -> Briefing | None:
    register = register_of(workspace)
    report = {key: value for key, value in briefing.data().items() if value}
    with register.transaction:
        current = known_visit(workspace, visit.id)
        came_back = briefing.reason == SILENT and current.seen > visit.seen
        is_owed = not current.is_remote and register.visits.entry(current) is not None
        if came_back or current.is_open != visit.is_open or not (current.is_open or is_owed):
            return None
        register.claims.settle(current, delta.proven)
        register.claims.drop(current)
        event = register.visits.end(current, briefing.state, report)
    unpin(workspace.repo.location, visit.id)
    return Briefing.of(event)


def _shared(workspace: Workspace, briefing: Briefing) -> Departure:
    """The visit has ended by now, so a note that cannot be written is a remark and no failure."""
    try:
        if briefing.state == EMPTY or not workspace.intent.data["journal"]["share"]:
            return Departure(briefing)
        note = write_note(workspace.repo.root, briefing)
    except (RepotectorError, OSError) as error:
        return Departure(briefing, [f"warning: no note was shared: {one_line(str(error))}"])
    return Departure(briefing, [f"Commit {note} to share this briefing."], note)
