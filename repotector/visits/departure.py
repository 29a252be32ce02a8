"""Works out what a visit did, and records its end in the register."""

from __future__ import annotations

from repotector.base.errors import RepotectorError
from repotector.base.text import one_line
from repotector.register.backend import RegisterError
from repotector.register.register import Register
from repotector.register.visits import SILENT, Visit
from repotector.rescue.pins import unpin
from repotector.visits.attribution import Delta, delta_of
from repotector.visits.briefing import Briefing
from repotector.visits.journal_view import last_briefing
from repotector.visits.lookup import known_visit
from repotector.workspace.workspace import Workspace

# A topic of flags.
_SUMMARY = "hook last words"


def keep_summary(register: Register, visit: Visit, words: str) -> None:
    """Stores what the visit's briefing will say, should it end with no other summary."""
    with register.transaction:
        register.flags.clear(visit.id, _SUMMARY)
        register.flags.set_once(visit.id, _SUMMARY, words)


def kept_summary(workspace: Workspace, visit: Visit) -> str:
    """The summary that was stored for an open visit, or the one that an ended visit left."""
    if visit.is_open:
        return "".join(workspace.register.flags.names(visit.id, _SUMMARY))
    earlier = last_briefing(workspace, visit)
    return earlier.summary if earlier else ""


def whole_delta(workspace: Workspace, visit: Visit) -> Delta:
    """What the visit changed, including what it touched before it once lapsed."""
    try:
        delta = delta_of(workspace, visit)
    except RegisterError:
        raise
    except RepotectorError as error:
        delta = Delta(incomplete=(f"its changes could not be told: {one_line(error.message)}",))
    if earlier := last_briefing(workspace, visit):
        return delta._replace(touched=tuple(sorted({*delta.touched, *earlier.touched})))
    return delta


def briefing_of(visit: Visit, summary: str, reason: str, delta: Delta) -> Briefing:
    """The briefing that the visit leaves. It gets its time from the event that records it."""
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


def record_departure(
    workspace: Workspace, visit: Visit, briefing: Briefing, delta: Delta | None
) -> Briefing | None:
    """End the visit, release its claims, and return the stored briefing.

    None if another call ended the visit first, or if its agent has become active again.
    With no `delta`, what it takes to work one out later is kept.
    """
    register = workspace.register
    report = {key: value for key, value in briefing.data().items() if value}
    with register.transaction:
        current = known_visit(workspace, visit.id)
        came_back = briefing.reason == SILENT and current.seen != visit.seen
        if came_back or current.is_open != visit.is_open:
            return None
        # An ended visit may still get its real delta from its own clone, or its agent's summary.
        lacks_delta = delta and not current.is_remote and register.visits.entry(current)
        lacks_summary = current.why_ended and not briefing.reason
        if not (current.is_open or lacks_delta or lacks_summary):
            return None
        register.claims.settle(current, delta.proven if delta else {})
        register.claims.drop(current)
        event = register.visits.end(current, report, keeps_entry=current.is_remote or not delta)
    if delta:
        unpin(workspace.repo.location, visit.id)
    return Briefing.of(event)
