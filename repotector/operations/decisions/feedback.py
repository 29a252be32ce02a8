"""What agents made of the records: ratings, and gaps that wait for review.

The register is imported late, so that a repository with no records does not pay for it.
"""

from __future__ import annotations

import time
from collections.abc import Iterable
from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple

from repotector.base.errors import RepotectorError
from repotector.base.text import one_line
from repotector.decisions.ranking import Rating, helpfulness
from repotector.workspace.workspace import Workspace

if TYPE_CHECKING:
    from repotector.gates.finding import Finding
    from repotector.register.events import Event

SERVED, RATED, GAP, GAP_CLOSED, CLOSED = "served", "rating", "gap", "gap-closed", "closed"
GATE_FAILURE = "gate-failure"
GAP_PREFIX = "gap-"
NOT_RECORDED = "the register could not record this; see `repotector register`"

_MOST_EVENTS = 5000
_DAY_MS = 86_400_000


class Gap(NamedTuple):
    id: str
    text: str
    who: str


def events_of(workspace: Workspace, kind: str) -> list[Event]:
    """The events of a kind, newest first.

    The list is empty if the register cannot be read, so that this does not stop records from being
    shown.
    """

    with suppress(RepotectorError):
        return workspace.register.events.latest(_MOST_EVENTS, kind)
    return []


def note_use(workspace: Workspace, kind: str, ids: list[str], visit: str) -> None:
    """Tells the register that these records were served or enforced, if it can be told."""
    if ids:
        from repotector.workspace.register_access import record_event

        with suppress(RepotectorError):
            record_event(workspace, kind, {"records": ids}, visit)


def note_gate_failures(workspace: Workspace, regressions: Iterable[Finding]) -> None:
    """Tells the register of each reopening once, however often the gates are run on it."""
    failures = {
        finding.id: finding.subject.partition(": ")[0]
        for finding in regressions
        if (finding.gate, finding.rule) == ("closed-options", "reopened")
    }
    if failures:
        from repotector.workspace.register_access import record_event

        known = {event.data["finding"] for event in events_of(workspace, GATE_FAILURE)}
        with suppress(RepotectorError):
            for finding in sorted(failures.keys() - known):
                record_event(
                    workspace, GATE_FAILURE, {"finding": finding, "record": failures[finding]}
                )


def helpful(workspace: Workspace) -> dict[str, float]:
    """How helpful agents found each record, from -1 to 1."""
    now = time.time() * 1000
    return helpfulness(
        Rating(record, score, max(0, now - event.at) // _DAY_MS)
        for event in events_of(workspace, RATED)
        for record, score in event.data["ratings"].items()
    )


def open_gaps(workspace: Workspace) -> list[Gap]:
    """What agents looked for and did not find, newest first."""
    closed = {event.data["gap"] for event in events_of(workspace, GAP_CLOSED)}
    events = events_of(workspace, GAP)
    gaps = (Gap(f"{GAP_PREFIX}{each.seq}", each.data["text"], each.data["who"]) for each in events)
    return [gap for gap in gaps if gap.id not in closed]


def close_gap(workspace: Workspace, gap: str) -> None:
    """Takes a gap off the list of those to review."""
    from repotector.workspace.register_access import record_event

    if all(each.id != gap for each in open_gaps(workspace)):
        raise RepotectorError(
            f'"{one_line(gap)}" is no open gap', "see `repotector decisions stats`"
        )
    if not record_event(workspace, GAP_CLOSED, {"gap": gap}):
        raise RepotectorError(NOT_RECORDED)
