"""The landing queue as it is now: what waits, what is being checked, and what has landed."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from repotector.base.errors import RepotectorError
from repotector.base.text import count, cut_to_fit, one_line, show_path
from repotector.git.branches import integration_branch
from repotector.git.history import is_ancestor
from repotector.merge.landing.refusals import APPROVAL, NEEDING_CHANGE
from repotector.register.events import LAND, Event
from repotector.register.landers import Lander
from repotector.register.queue import Submission
from repotector.register.register import Register
from repotector.visits.briefing import iso_time
from repotector.workspace.register_access import connect_now
from repotector.workspace.workspace import Workspace

QUEUED, CHECKING, AWAITS_APPROVAL, HELD, REFUSED = (
    "queued",
    "checking",
    "approval",
    "held",
    "refused",
)
_LATEST_LANDINGS = 5


def is_due(entry: Submission) -> bool:
    """Whether `land` tries it. One that needs a change stays only to be seen."""
    return entry.refusal is None or entry.refusal["kind"] not in NEEDING_CHANGE


def due_entries(register: Register) -> list[Submission]:
    """What `land` would try, in its order."""
    return list(filter(is_due, register.queue.entries()))


def is_merged(workspace: Workspace, entry: Submission) -> bool:
    """Whether the integration branch has the submitted commit, as after a merge by hand."""
    with suppress(RepotectorError):
        configured = workspace.tolerating_broken_intent().intent.data["integrationBranch"]
        _, tip = integration_branch(workspace.repo, configured)
        return is_ancestor(workspace.repo, entry.commit, tip)
    return False


class QueueState(NamedTuple):
    entries: Sequence[Submission]
    landers: Sequence[Lander]
    landings: Sequence[Event]

    @property
    def is_served(self) -> bool:
        return any(each.is_watching for each in self.landers)

    @property
    def acting(self) -> Lander | None:
        return next((each for each in self.landers if each.is_acting), None)

    def state_of(self, entry: Submission) -> str:
        if self.acting and entry.branch in self.acting.branches:
            return CHECKING
        if entry.refusal is None:
            return QUEUED
        if not is_due(entry):
            return REFUSED
        return AWAITS_APPROVAL if entry.refusal["kind"] == APPROVAL else HELD

    def place_of(self, entry: Submission) -> int | None:
        due = list(filter(is_due, self.entries))
        return due.index(entry) + 1 if entry in due else None

    def text(self) -> str:
        due = len(list(filter(is_due, self.entries)))
        waiting = count(due, "branch", "branches")
        unwatched = "a `land` is at work" if self.acting else "run `repotector land`"
        served = "`land --watch` is serving it" if self.is_served else unwatched
        head = f"queue: {waiting}; {served}" if due else "No branch waits to land."
        doing = [f"now: {self.acting.step}"] if self.acting and self.acting.step else []
        landed = [f"landed: {one_line(str(each.data.get('summary')))}" for each in self.landings]
        return "\n".join([head, *doing, *cut_to_fit(list(self._entry_lines()), 6000), *landed])

    def _entry_lines(self) -> Iterator[str]:
        for entry in self.entries:
            name = f"{show_path(entry.branch)} at {entry.commit[:12]}, by {one_line(entry.who, 40)}"
            yield f"{self.place_of(entry) or '-':>3} {self.state_of(entry):<9}{name}"
            if entry.refusal:
                yield f"      {one_line(entry.refusal['reason'], 400)}"
                yield f"      next: {one_line(entry.refusal['remedy'], 300)}"

    def data(self) -> dict[str, Any]:
        acting = self.acting
        return {
            "served": self.is_served,
            "entries": [
                each._asdict()
                | {
                    "at": iso_time(each.at),
                    "state": self.state_of(each),
                    "place": self.place_of(each),
                }
                for each in self.entries
            ],
            "checking": acting
            and {"branches": acting.branches, "step": acting.step, "output": acting.output},
            "landings": [each.data | {"at": iso_time(each.at)} for each in self.landings],
        }


def queue_state(workspace: Workspace) -> QueueState:
    connect_now(workspace)
    register = workspace.register
    landings = register.events.latest(_LATEST_LANDINGS, LAND)
    entries = [e for e in register.queue.entries() if is_due(e) or not is_merged(workspace, e)]
    return QueueState(entries, register.landers.live(), landings)
