"""A deliberate departure: what the agent hands over, and what it is told."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

from repotector.base.errors import RepotectorError
from repotector.base.scrubbing import SUMMARY_LIMIT, scrubbed
from repotector.base.text import (
    cut_heading,
    fitting,
    one_line,
    shorten,
)
from repotector.operations.depart.ending import end_visit
from repotector.register.visits import EMPTY, Visit, state_after
from repotector.visits.arrival import reopen
from repotector.visits.briefing import Briefing, quoted
from repotector.visits.evidence import Reported, declarations, declared_facts, verified_facts
from repotector.visits.journal_view import write_journal_view
from repotector.visits.lookup import known_visit
from repotector.visits.notes import write_note
from repotector.workspace.register_access import (
    connect_now,
    despite_outage,
    has_worktree,
    in_worktree,
)
from repotector.workspace.workspace import Workspace

_MOST_NAMES = 20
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
    shown = fitting([f"  {shorten(line, 700)}" for line in lines], 1900)
    return [cut_heading(title, len(shown), len(lines)), *shown] if lines else []


class _Handover(NamedTuple):
    summary: str
    reports: Sequence[Reported]
    decisions: Sequence[object]
    feedback: object


def depart(
    workspace: Workspace,
    visit_id: str,
    summary: str = "",
    reports: Sequence[Reported] = (),
    decisions: Sequence[object] = (),
    feedback: object = None,
) -> Departure:
    """Ends a visit with its evidence pack. One that was cut off may still leave its summary."""
    connect_now(workspace)
    given = _Handover(scrubbed(summary, SUMMARY_LIMIT), reports, decisions, feedback)
    return despite_outage(workspace, lambda: _depart(workspace, visit_id, given))


def _depart(workspace: Workspace, visit_id: str, given: _Handover) -> Departure:
    visit = known_visit(workspace, visit_id)
    declared = declarations(visit, given.reports)
    ended = RepotectorError(f"visit {visit.id} has ended already", "handshake again")
    if not (visit.is_open or visit.why_ended):
        raise ended
    if visit.why_ended and has_worktree(workspace, visit):
        visit = reopen(workspace, visit)

    def leave(there: Workspace) -> Departure:
        remarks = _record_decisions(there, visit, given)
        briefing = end_visit(there, visit, given.summary, "", declared)
        if briefing is None:
            raise ended
        write_journal_view(there)
        shared = _with_note(there, briefing) if has_worktree(there, visit) else Departure(briefing)
        kept = [_KEPT] if there.register.is_copy else []
        return shared._replace(remarks=[*remarks, *shared.remarks, *kept])

    return in_worktree(workspace, visit, leave)


def _record_decisions(workspace: Workspace, visit: Visit, given: _Handover) -> list[str]:
    """Write the decisions that the agent hands over.

    This comes before the closing snapshot, so that the new records count among the files touched.
    """
    if not (given.decisions or given.feedback):
        return []
    from repotector.operations.decisions.handover import leave_behind

    left = leave_behind(
        workspace, who=visit.who, visit=visit.id, decisions=given.decisions, feedback=given.feedback
    )
    workspace.register.claims.touch(visit, (record.path for record in left.records))
    workspace.forget_files()
    return fitting(left.lines(), 1200)


def _with_note(workspace: Workspace, briefing: Briefing) -> Departure:
    """The departure, with its briefing shared as a note if the intent asks for that.

    The visit has ended by now, so a note that cannot be written is only a warning.
    """
    try:
        if state_after(briefing.data()) == EMPTY or not workspace.intent.data["journal"]["share"]:
            return Departure(briefing)
        note = write_note(workspace.repo.root, briefing)
    except (RepotectorError, OSError) as error:
        return Departure(briefing, [f"warning: no note was shared: {one_line(str(error))}"])
    return Departure(briefing, [f"Commit {note} to share this briefing."], note)
