"""The landing queue: the branches that wait to land, and those that came back."""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from repotector.register.backend import Backend, Row
from repotector.register.events import QUEUE, EventLog
from repotector.register.shapes import is_refusal, is_submission, parse_stored

SUBMITTED, WITHDRAWN, LANDED = "submitted", "withdrawn", "landed"


class Submission(NamedTuple):
    branch: str
    commit: str
    """What lands is this commit, whatever the branch has gained since."""
    who: str
    visit: str = ""
    """The visit that submitted it. Empty if a person did."""
    at: int = 0
    refusal: dict[str, Any] | None = None
    """Why its last try failed, with the time of that try as `at`."""


def refusal_topic(branch: str) -> str:
    """The topic of the message that says why the branch did not land."""
    return f"refusal {branch}"


class Queue:
    """Each arrival and leaving is an event too, so that an import or a repair can rebuild it."""

    def __init__(self, backend: Backend, events: EventLog) -> None:
        self._db = backend
        self._events = events

    def entries(self) -> list[Submission]:
        """Oldest first, which is the order of landing."""
        rows = self._db.run(
            "SELECT submission, refusal FROM queue WHERE repo = :repo ORDER BY place"
        )
        return [_submission(row) for row in rows]

    def get(self, branch: str) -> Submission | None:
        return next((each for each in self.entries() if each.branch == branch), None)

    def submit(self, entry: Submission, user: str) -> None:
        """Puts the branch at the end of the queue, in place of its earlier entry."""
        self._log(SUBMITTED, entry, entry.who, user, entry.visit)

    def remove(self, entry: Submission, action: str, who: str, user: str) -> bool:
        """Takes the entry out, as WITHDRAWN or LANDED. False if it was replaced meanwhile."""
        with self._db:
            if is_current := self._is_current(entry):
                self._log(action, entry, who, user, "")
        return is_current

    def set_refusal(self, entry: Submission, refusal: Mapping[str, Any] | None) -> bool:
        """Notes why the entry did not land, or lets it be tried again. False if it was replaced."""
        from repotector.base.secrets import redact_json

        with self._db:
            if is_current := self._is_current(entry):
                self._db.run(
                    "UPDATE queue SET refusal = :refusal WHERE repo = :repo AND branch = :branch",
                    branch=json.dumps(entry.branch),
                    refusal=redact_json(json.dumps(refusal)),
                )
        return is_current

    def replay(self, events: Iterable[Row]) -> None:
        """Changes the queue as these events did. Each has a time, kind, visit, user and data."""
        for at, kind, visit, _, data in events:
            if kind == QUEUE:
                self._apply(parse_stored(data, is_submission), visit, at)

    def _is_current(self, entry: Submission) -> bool:
        current = self.get(entry.branch)
        return current is not None and (current.commit, current.at) == (entry.commit, entry.at)

    def _log(self, action: str, entry: Submission, who: str, user: str, visit: str) -> None:
        data = {"action": action, "who": who, "branch": entry.branch, "commit": entry.commit}
        with self._db:
            self._apply(data, visit, self._events.append(QUEUE, data, user, visit).at)

    def _apply(self, data: Mapping[str, Any], visit: str, at: int) -> None:
        branch = json.dumps(data["branch"])
        self._db.run("DELETE FROM queue WHERE repo = :repo AND branch = :branch", branch=branch)
        if data["action"] == SUBMITTED:
            self._db.run(
                "INSERT INTO queue SELECT :repo, :branch, COALESCE(MAX(place), 0) + 1, :entry,"
                " 'null' FROM queue WHERE repo = :repo",
                branch=branch,
                entry=json.dumps({**data, "visit": visit, "at": at}),
            )


def _submission(row: Row) -> Submission:
    stored = parse_stored(row[0], is_submission)
    fields = {name: stored[name] for name in Submission._fields[:-1] if name in stored}
    return Submission(**fields, refusal=parse_stored(row[1], is_refusal))
