"""What an agent hands over as it departs: decisions, ratings and what it found missing."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Annotated

from pydantic import Field

from repotector.base.errors import RepotectorError
from repotector.base.scrubbing import scrubbed_line
from repotector.base.text import count
from repotector.decisions.proposal import Draft, Given, Proposal, validated
from repotector.operations.decisions.capture import Captured, record_decisions
from repotector.operations.decisions.feedback import GAP, NOT_RECORDED, RATED
from repotector.workspace.records import find_record, open_records
from repotector.workspace.register_access import record_event
from repotector.workspace.workspace import Workspace

_MOST_AT_DEPART = 20


class Feedback(Given):
    ratings: dict[str, Annotated[int, Field(ge=1, le=10)]] = Field(default_factory=dict)
    missing: str = ""


def leave_behind(
    workspace: Workspace,
    *,
    who: str,
    visit: str,
    decisions: Sequence[object] = (),
    feedback: object = None,
) -> Captured:
    """Records the decisions as candidates, and the feedback in the register."""
    if len(decisions) > _MOST_AT_DEPART:
        raise RepotectorError(f"a visit can leave {_MOST_AT_DEPART} decisions at most")
    drafts = [
        Draft(**validated(Proposal, _spelled_out(each), "a decision").model_dump())
        for each in decisions
    ]
    if isinstance(feedback, str):
        feedback = {"missing": feedback}
    opinion = validated(Feedback, feedback or {}, "the feedback")
    captured = Captured([], [])
    if drafts:
        captured = record_decisions(workspace, drafts, who=who, visit=visit)
    if opinion.ratings:
        captured.notes.extend(_rate(workspace, opinion.ratings, visit))
    if opinion.missing:
        gap = {"text": scrubbed_line(opinion.missing, 500), "who": scrubbed_line(who, 80)}
        is_queued = record_event(workspace, GAP, gap, visit)
        queued = "What you found missing is queued for review."
        captured.notes.append(queued if is_queued else f"warning: not queued: {NOT_RECORDED}")
    return captured


def _rate(workspace: Workspace, scores: dict[str, int], visit: str) -> list[str]:
    known = open_records(workspace).records()
    ratings, notes = {}, []
    for name, score in scores.items():
        try:
            ratings[find_record(known, name).id] = score
        except RepotectorError as error:
            notes.append(f"warning: not rated: {error}")
    if not record_event(workspace, RATED, {"ratings": ratings}, visit):
        return [f"warning: not rated: {NOT_RECORDED}"]
    return [*notes, f"rated: {count(len(ratings), 'record')}"]


def _spelled_out(decision: object) -> object:
    """A decision may be given as one sentence, "X because Y"."""
    if not isinstance(decision, str):
        return decision
    chose, _, because = decision.partition(" because ")
    return {"chose": chose.rstrip(", "), "because": because}
