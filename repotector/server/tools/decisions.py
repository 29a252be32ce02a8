"""The records as tools. None of them promotes, retires or runs anything."""

from __future__ import annotations

from repotector.decisions.proposal import Proposal
from repotector.decisions.skill import INSTRUCTIONS
from repotector.operations.result import Result
from repotector.server.tool import WRITES, Arguments, Call, Prompt, Tool


class Query(Arguments):
    topic: str = ""
    paths: list[str] = []
    id: str = ""


class NewRecord(Arguments, Proposal):
    pass


class Plan(Arguments):
    plan: str


def _decisions_query(call: Call, query: Query) -> Result:
    from repotector.operations.decisions.recall import query_records, show_record

    if query.id:
        return show_record(call.workspace, query.id, call.visit)
    return query_records(call.workspace, query.topic, query.paths, visit=call.visit)


def _record_decision(call: Call, proposal: NewRecord) -> Result:
    from repotector.operations.decisions.capture import propose

    return propose(call.workspace, proposal, call.visit)


def _check_decided(call: Call, arguments: Plan) -> Result:
    from repotector.operations.decisions.check import check_decided

    return check_decided(call.workspace, arguments.plan, call.visit)


TOOLS = (
    Tool("decisions_query", "Recorded decisions, gotchas and contracts.", Query, _decisions_query),
    Tool(
        "record_decision",
        "Record a choice or rule and why, for a person to confirm.",
        NewRecord,
        _record_decision,
        WRITES,
    ),
    Tool(
        "check_decided",
        "Before picking a library or approach: is it ruled out?",
        Plan,
        _check_decided,
    ),
)
PROMPTS = (
    Prompt(
        "extract_decisions",
        "Find and record this repository's unwritten rules.",
        lambda: INSTRUCTIONS,
    ),
)
