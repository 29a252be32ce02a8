"""The register's table of visits, both open and ended."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence

from repotector.base.hints import Any, NamedTuple
from repotector.git.location import Location
from repotector.register import worktrees
from repotector.register.backend import NO_LIMIT, Backend, Row
from repotector.register.events import DEPART, ENTER, MISSION, Event, EventLog
from repotector.register.liveness import Process, this_machine
from repotector.register.shapes import is_entry, is_visit_details, parse_stored

# A visit is open, or it ended with nothing to tell, with work alone, or with a summary.
OPEN, EMPTY, WORKED, BRIEFED = "open", "empty", "worked", "briefed"
ENDED = (BRIEFED, WORKED, EMPTY)
# Why a visit is ended for its agent.
SILENT, KILLED, STRANDED = "its lease ran out", "its process ended", "its worktree is gone"
ENDED_BY_PERSON = "a person ended it"

_SELECT = "SELECT id, state, seen, departure, agent_key, clone, details FROM visits"
# Renewals closer together than this share of the lease are skipped, so most calls only read.
_RENEWALS_PER_LEASE = 60
_CLOCK_TOLERANCE = 60_000  # milliseconds


class Visit(NamedTuple):
    id: str
    state: str = OPEN
    seen: int = 0
    """The time of its last activity, or of its end."""
    departure: int = 0
    """The number of its last `depart` event."""
    agent_key: str = ""
    """The key by which hooks find the visit. See the function `agent_key`."""
    clone: str = ""
    is_remote: bool = False
    """Whether it works in another clone. Its `worktree` is then `host:path`, unlike any local
    one."""
    is_stranded: bool = False
    """Whether it is still open although its worktree no longer belongs to this clone."""
    who: str = ""
    model: str = ""
    purpose: str = ""
    user: str = ""
    worktree: str = ""
    checkout: str = ""
    """The id of its linked worktree, which survives a move. See `worktrees.checkout_id`."""
    branch: str = ""
    machine: str = ""
    entered: int = 0
    lease: int = 0
    process: Process | None = None
    mission: dict[str, Any] | None = None
    why_ended: str = ""
    """Why it was ended automatically. Empty while it is open, and after a deliberate departure."""

    @property
    def host(self) -> str:
        return self.machine.partition(" ")[0]

    @property
    def is_open(self) -> bool:
        return self.state == OPEN

    @property
    def is_by_hand(self) -> bool:
        """Whether it was opened from the command line, so that no server or hook will end it."""
        return not self.process and not self.agent_key

    def is_by_hand_in(self, worktree: str) -> bool:
        return self.is_by_hand and self.worktree == worktree

    @property
    def has_lapsed(self) -> bool:
        """Whether it was ended although its agent may still be there, whose next call reopens
        it."""
        return self.why_ended in (SILENT, STRANDED)

    def why_gone(self, now: int) -> str:
        """Why an open visit should be departed. Empty while it lives."""
        process = self.process
        if process and (not self.is_remote or process.began_since_boot) and process.is_gone:
            return KILLED
        if self.is_stranded:
            return STRANDED
        return "" if now <= self.seen + self.lease else SILENT

    def is_due_renewal(self, now: int) -> bool:
        return abs(now - self.seen) > self.lease // _RENEWALS_PER_LEASE


_DETAILS = Visit._fields[Visit._fields.index("who") :]


def agent_key(client: str, session: str, agent: str = "") -> str:
    """The key for one agent of a client's session. `agent` is empty for the main agent."""
    return json.dumps([client, session, agent])


def session_prefix(client: str, session: str) -> str:
    """What the `agent_key` of each agent in this session starts with."""
    return json.dumps([client, session]).removesuffix("]") + ","


def state_after(report: Mapping[str, Any]) -> str:
    """BRIEFED if the departure's report has a summary, else WORKED or EMPTY by what it did."""
    if report.get("summary"):
        return BRIEFED
    has_worked = report.get("filesTouched") or (report.get("evidence") or {}).get("goal")
    return WORKED if has_worked else EMPTY


class Visits:
    def __init__(self, backend: Backend, events: EventLog, location: Location) -> None:
        self._db = backend
        self._events = events
        self._location = location

    def enter(self, visit: Visit, entry: Any, facts: Mapping[str, Any]) -> Visit:
        """Open a visit, or open it again.

        `entry` is the state of its worktree, as JSON. If an earlier entry is stored that no
        departure has used yet, that one is kept.
        """
        with self._db:
            named = {name: getattr(visit, name) for name in ("who", "model", "purpose", "branch")}
            named["machine"] = visit.host
            event = self._events.append(ENTER, {**named, **facts}, visit.user, visit.id)
            visit = visit._replace(
                state=OPEN, seen=event.at, entered=event.at, clone=self._db.clone, why_ended=""
            )
            self.save(visit)
            self._db.write(
                "INSERT INTO entries VALUES (:repo, :id, :entry) ON CONFLICT DO NOTHING",
                id=visit.id,
                entry=json.dumps(entry),
            )
        return visit

    def save(self, visit: Visit) -> None:
        """Store the visit. Call this in the transaction that read it, so that no update is lost."""
        details = {name: getattr(visit, name) for name in _DETAILS}
        if visit.is_remote:
            details["worktree"] = visit.worktree.removeprefix(f"{visit.host}:")
        else:
            details["home"] = worktrees.home_of(self._location)
        self._db.write(
            "INSERT INTO visits"
            " VALUES (:repo, :id, :state, :seen, :departure, :key, :details, :clone)"
            " ON CONFLICT (repo, id) DO UPDATE SET state = :state, seen = :seen,"
            " departure = :departure, agent_key = :key, details = :details",
            id=visit.id, state=visit.state, seen=visit.seen, departure=visit.departure,
            key=visit.agent_key, details=json.dumps(details), clone=visit.clone,
        )  # fmt: skip

    def declare(self, visit: Visit, mission: dict[str, Any]) -> None:
        with self._db:
            self.save(visit._replace(mission=mission))
            self._events.append(MISSION, {"who": visit.who, **mission}, visit.user, visit.id)

    def renew(self, visit: Visit) -> None:
        now = self._db.now()
        if visit.is_due_renewal(now):
            self._db.write(
                "UPDATE visits SET seen = :now WHERE repo = :repo AND id = :id AND state = 'open'",
                now=now,
                id=visit.id,
            )

    def reset_future_times(self) -> None:
        """Set to now any time of last activity that a wrong clock put in the future.

        Such a visit would otherwise never lapse.
        """
        now = self._db.now()
        future = f"repo = :repo AND state IN {(OPEN, *ENDED)} AND seen > :soon"
        soon = now + _CLOCK_TOLERANCE
        if self._db.run(f"SELECT 1 FROM visits WHERE {future} LIMIT 1", soon=soon):
            self._db.write(f"UPDATE visits SET seen = :now WHERE {future}", now=now, soon=soon)

    def end(self, visit: Visit, report: Mapping[str, Any], *, keeps_entry: bool = False) -> Event:
        """End the visit, and return the event of its departure.

        If it `keeps_entry`, what it changed can still be worked out later, or by its own clone.
        """
        with self._db:
            event = self._events.append(DEPART, report, visit.user, visit.id)
            ended = visit._replace(state=state_after(report), seen=event.at, departure=event.seq)
            self.save(ended._replace(why_ended=report.get("reason", "")))
            for table in ("marks", "work") if keeps_entry else ("marks", "work", "entries"):
                self._db.delete_all(table, "visit", [visit.id])
        return event

    def get(self, visit_id: str) -> Visit | None:
        found = self._select("id = :id", id=visit_id) if visit_id.isprintable() else []
        return found[0] if found else None

    def entry(self, visit: Visit) -> Any:
        """The state of the worktree when the visit entered.

        None once its own clone has ended it.
        """
        statement = "SELECT entry FROM entries WHERE repo = :repo AND visit = :id"
        rows = self._db.run(statement, id=visit.id)
        return parse_stored(rows[0][0], is_entry) if rows else None

    def of_agent(self, key: str, worktree: str) -> Visit | None:
        """The agent's latest visit to this worktree. It may have ended."""
        found = self._select("agent_key = :key ORDER BY seen DESC", key=key)
        return next((visit for visit in found if visit.worktree == worktree), None)

    def open(self) -> list[Visit]:
        """The open visits, oldest first, including those whose agent is gone."""
        return sorted(self._select("state = 'open'"), key=lambda visit: visit.entered)

    def live(self) -> list[Visit]:
        now = self._db.now()
        return [visit for visit in self.open() if not visit.why_gone(now)]

    def ended_unread(self) -> list[Visit]:
        """This clone's visits that were ended, in haste or by another clone, with no look at their
        worktree."""
        return self._select(
            "id IN (SELECT visit FROM entries WHERE repo = :repo)"
            " AND state <> 'open' AND clone = :clone",
            clone=self._db.clone,
        )

    def ended(self, states: Sequence[str], limit: int = NO_LIMIT, since: int = 0) -> list[Visit]:
        """For each of these states in turn, its newest `limit` visits."""
        condition = (
            "state = :state AND seen >= :since ORDER BY seen DESC, departure DESC LIMIT :limit"
        )
        return [
            visit
            for state in states
            for visit in self._select(condition, state=state, since=since, limit=limit)
        ]

    def count(self, state: str) -> int:
        statement = "SELECT COUNT(*) FROM visits WHERE repo = :repo AND state = :state"
        return sum(row[0] for row in self._db.run(statement, state=state))

    def _select(self, condition: str, **values: str | int) -> list[Visit]:
        rows = self._db.run(f"{_SELECT} WHERE repo = :repo AND {condition}", **values)
        return list(map(self._visit, rows))

    def _visit(self, row: Row) -> Visit:
        *columns, details_json = row
        stored = parse_stored(details_json, is_visit_details)
        details = {name: stored[name] for name in _DETAILS if name in stored}
        details["process"] = stored.get("process") and Process(*stored["process"])
        visit = Visit(*columns, **details)
        if visit.clone != self._db.clone:
            return visit._replace(is_remote=True, worktree=f"{visit.host}:{visit.worktree}")
        here = self._location
        root = worktrees.current_root(here, visit.worktree, visit.checkout, stored.get("home", ""))
        if not visit.is_open or root == here.root:
            return visit._replace(worktree=root)
        # A container may have the clone at another path.
        is_lost = visit.machine == this_machine() and worktrees.is_lost(here, root)
        is_stranded = is_lost or worktrees.is_unlisted(here, visit.checkout)
        return visit._replace(worktree=root, is_stranded=is_stranded)
