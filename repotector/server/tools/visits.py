"""Tools that open and end a visit, and tell of other ones."""

from __future__ import annotations

from typing import Any, Literal

from repotector.operations.depart.departure import depart
from repotector.operations.handshake import handshake
from repotector.operations.journal import journal
from repotector.operations.result import Result
from repotector.server.tool import ENDS_VISIT, OPENS_VISIT, Arguments, Call, Strict, Tool
from repotector.visits.evidence import Reported


class Arrival(Arguments):
    who: str
    model: str = ""
    purpose: str = ""
    cwd: str = ""


class Report(Strict):
    criterion: str
    status: Literal["done", "partial", "not_done"]
    note: str = ""


class Leaving(Arguments):
    summary: str = ""
    acceptanceReport: list[Report] = []
    decisions: list[dict[str, Any] | str] = []
    feedback: dict[str, Any] | str = ""


class Limited(Arguments):
    limit: int = 10


def _handshake(call: Call, given: Arrival) -> Result:
    return handshake(
        call.workspace, given.who, given.model, given.purpose, watch_process=True, again=call.visit
    )


def _depart(call: Call, given: Leaving) -> Result:
    reports = [Reported(each.criterion, each.status, each.note) for each in given.acceptanceReport]
    return depart(
        call.workspace, call.visit, given.summary, reports, given.decisions, given.feedback
    )


def _journal(call: Call, given: Limited) -> Result:
    return journal(call.workspace, given.limit)


def _register(call: Call, given: Arguments) -> Result:
    from repotector.operations.register.crossings import crossings

    return crossings(call.workspace)


TOOLS = (
    Tool(
        "handshake",
        "Call first. Opens your visit and briefs you. Pass cwd if you work in another worktree.",
        Arrival,
        _handshake,
        OPENS_VISIT,
    ),
    Tool(
        "depart",
        "End your visit with a summary for the next. decisions: as for record_decision. "
        "feedback: {ratings: {record id: 1-10}, missing}.",
        Leaving,
        _depart,
        ENDS_VISIT,
    ),
    Tool("journal", "Briefings of earlier visits.", Limited, _journal),
    Tool("register", "Who is inside, doing what, and the latest events.", Arguments, _register),
)
