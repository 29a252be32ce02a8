"""Who is inside, and who was."""

from __future__ import annotations

import json
from collections.abc import Mapping
from typing import Any, NamedTuple

from repotector.register.backend import Backend, Row
from repotector.register.events import DEPART, ENTER, MISSION, Event, EventLog, parse_stored
from repotector.register.liveness import Process

# A visit is open, or it ended with nothing to tell, with work alone, or with a summary.
OPEN, EMPTY, WORKED, BRIEFED = "open", "empty", "worked", "briefed"
ENDED = (BRIEFED, WORKED, EMPTY)
SILENT, KILLED = "its lease ran out", "its process ended"

_SELECT = "SELECT id, state, seen, departure, agent_key, details FROM visits WHERE repo = :repo"
# Renewals closer together than this share of the lease are skipped, so most calls only read.
_RENEWALS_PER_LEASE = 60


class Visit(NamedTuple):
    id: str
    state: str = OPEN
    seen: int = 0
    """Its last activity, or its end."""
    departure: int = 0
    """The number of its last `depart` event."""
    agent_key: str = ""
    """How hooks know it. See `agent_key`."""
    who: str = ""
    model: str = ""
    purpose: str = ""
    user: str = ""
    worktree: str = ""
    branch: str = ""
    machine: str = ""
    entered: int = 0
    lease: int = 0
    process: Process | None = None
    mission: dict[str, Any] | None = None

    @property
    def is_open(self) -> bool:
        return self.state == OPEN

    @property
    def is_by_hand(self) -> bool:
        """Opened from the command line: no server or hook will end it."""
        return not self.process and not self.agent_key

    def why_gone(self, now: int) -> str:
        """Why an open visit should be departed. Empty while it lives."""
        if self.process and self.process.is_gone:
            return KILLED
        return SILENT if now > self.seen + self.lease else ""


_DETAILS = Visit._fields[5:]


def agent_key(client: str, session: str, agent: str = "") -> str:
    return json.dumps([client, session, agent])


class Visits:
    def __init__(self, backend: Backend, events: EventLog) -> None:
        self._db = backend
        self._events = events

    def enter(self, visit: Visit, entry: Any, facts: Mapping[str, Any]) -> Visit:
        """Open a visit, or open it again. `entry` is the state of its worktree, as JSON."""
        with self._db:
            named = {name: getattr(visit, name) for name in ("who", "model", "purpose", "branch")}
            event = self._events.append(ENTER, {**named, **facts}, visit.user, visit.id)
            visit = visit._replace(state=OPEN, seen=event.at, entered=event.at)
            self.save(visit)
            self._db.run(
                "INSERT INTO entries VALUES (:repo, :id, :entry)",
                id=visit.id,
                entry=json.dumps(entry),
            )
        return visit

    def save(self, visit: Visit) -> None:
        """Call it in the transaction that read `visit`."""
        details = json.dumps({name: getattr(visit, name) for name in _DETAILS})
        self._db.run(
            "INSERT INTO visits VALUES (:repo, :id, :state, :seen, :departure, :key, :details)"
            " ON CONFLICT (repo, id) DO UPDATE SET state = :state, seen = :seen,"
            " departure = :departure, agent_key = :key, details = :details",
            id=visit.id, state=visit.state, seen=visit.seen, departure=visit.departure,
            key=visit.agent_key, details=details,
        )  # fmt: skip

    def declare(self, visit: Visit, mission: dict[str, Any]) -> None:
        with self._db:
            self.save(visit._replace(mission=mission))
            self._events.append(MISSION, {"who": visit.who, **mission}, visit.user, visit.id)

    def renew(self, visit: Visit) -> None:
        now = self._db.now()
        if now - visit.seen > visit.lease // _RENEWALS_PER_LEASE:
            self._db.run(
                "UPDATE visits SET seen = :now WHERE repo = :repo AND id = :id AND state = 'open'",
                now=now,
                id=visit.id,
            )

    def end(self, visit: Visit, state: str, report: Mapping[str, Any]) -> Event:
        with self._db:
            event = self._events.append(DEPART, report, visit.user, visit.id)
            self.save(visit._replace(state=state, seen=event.at, departure=event.seq))
            for table in ("entries", "marks"):
                self._db.run(f"DELETE FROM {table} WHERE repo = :repo AND visit = :id", id=visit.id)
        return event

    def get(self, visit_id: str) -> Visit | None:
        found = self._select("id = :id", id=visit_id) if visit_id.isascii() else []
        return found[0] if found else None

    def entry(self, visit: Visit) -> Any:
        """None once the visit has ended."""
        statement = "SELECT entry FROM entries WHERE repo = :repo AND visit = :id"
        rows = self._db.run(statement, id=visit.id)
        return parse_stored(rows[0][0]) if rows else None

    def of_agent(self, key: str, worktree: str) -> Visit | None:
        """The agent's latest visit to this worktree. It may have ended."""
        found = self._select("agent_key = :key ORDER BY seen DESC", key=key)
        return next((visit for visit in found if visit.worktree == worktree), None)

    def open(self) -> list[Visit]:
        """Oldest first, with those that are gone but not yet departed."""
        return sorted(self._select("state = 'open'"), key=lambda visit: visit.entered)

    def live(self) -> list[Visit]:
        now = self._db.now()
        return [visit for visit in self.open() if not visit.why_gone(now)]

    def ended(self, state: str, limit: int = 2**62, since: int = 0) -> list[Visit]:
        """Newest first."""
        condition = "state = :state AND seen >= :since ORDER BY seen DESC LIMIT :limit"
        return self._select(condition, state=state, since=since, limit=min(limit, 2**62))

    def count(self, state: str) -> int:
        statement = "SELECT COUNT(*) FROM visits WHERE repo = :repo AND state = :state"
        return sum(row[0] for row in self._db.run(statement, state=state))

    def _select(self, condition: str, **values: str | int) -> list[Visit]:
        return list(map(_visit, self._db.run(f"{_SELECT} AND {condition}", **values)))


def _visit(row: Row) -> Visit:
    stored = parse_stored(row[5])
    details = {name: stored[name] for name in _DETAILS if name in stored}
    details["process"] = stored.get("process") and Process(*stored["process"])
    return Visit(*row[:5], **details)
