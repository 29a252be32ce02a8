"""The register's log of events. Each event holds a hash of all earlier ones, so edits show."""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping, Sequence

from repotector.base.hints import Any, NamedTuple
from repotector.register.backend import NO_LIMIT, Backend, Row
from repotector.register.shapes import (
    Shape,
    is_departure,
    is_event_data,
    is_submission,
    parse_stored,
)

ENTER, CLAIM, RELEASE, MISSION, DEPART = "enter", "claim", "release", "mission", "depart"
DECISION, REFUSAL, BASELINE, VERIFICATION = "decision", "refusal", "baseline", "verification"
CHECK, LAND, REPAIR, LOST = "check", "land", "repair", "lost"
QUEUE, SUPERVISION = "queue", "supervision"

_SELECT = "SELECT seq, at, kind, visit, git_user, data, hash FROM events WHERE repo = :repo"
# A long read would keep every writer waiting.
_PAGE = 2000


class Event(NamedTuple):
    seq: int
    at: int
    """Milliseconds since 1970, like every time in the register."""
    kind: str
    visit: str
    user: str
    data: dict[str, Any]
    hash: str


class EventLog:
    def __init__(self, backend: Backend) -> None:
        self._db = backend

    def append(self, kind: str, data: Mapping[str, Any], user: str, visit: str = "") -> Event:
        """Add an event, whose `data` is anything that JSON can hold.

        Secrets are redacted, since an event can never be changed.
        """
        from repotector.base.secrets import redact_json

        body = redact_json(json.dumps(data, separators=(",", ":")))
        with self._db:
            at = self._db.now()
            seq, link = self._chain([(at, kind, visit, user, body)])
        return Event(seq, at, kind, visit, user, dict(data), link)

    def extend(self, events: Sequence[Row]) -> int:
        """Append events from another store with their own times, and return the first one's
        number."""
        with self._db:
            return self._chain(events)[0] - len(events) + 1

    def _chain(self, events: Sequence[Row]) -> tuple[int, str]:
        """Append these, and give the number and hash of the last."""
        seq, link = self.end()
        rows = []
        for fields in events:
            seq += 1
            link = link_after(link, (seq, *fields))
            rows.append((seq, *fields, link))
        self._db.insert_all("events", rows)
        self._db.run(
            "INSERT INTO chain_ends VALUES (:repo, :seq, :link)"
            " ON CONFLICT (repo) DO UPDATE SET seq = :seq, hash = :link",
            seq=seq,
            link=link,
        )
        return seq, link

    def end(self) -> tuple[int, str]:
        """The last event's number and hash.

        They are stored apart from the events, so that removing the last events shows.
        """
        rows = self._db.run("SELECT seq, hash FROM chain_ends WHERE repo = :repo")
        return rows[0] if rows else (0, "")

    def get(self, seq: int) -> Event | None:
        return next(map(_event, self._db.run(f"{_SELECT} AND seq = :seq", seq=seq)), None)

    def latest(self, limit: int, kind: str = "") -> list[Event]:
        """The latest events, of one kind or of any, newest first."""
        of_kind = "AND kind = :kind" if kind else ""
        statement = f"{_SELECT} {of_kind} ORDER BY seq DESC LIMIT :limit"
        return list(map(_event, self._db.run(statement, kind=kind, limit=min(limit, NO_LIMIT))))

    def rows(self) -> Iterator[Row]:
        """Every event as it is stored, oldest first."""
        statement = f"{_SELECT} AND seq > :after ORDER BY seq LIMIT {_PAGE}"
        after = -NO_LIMIT
        while page := self._db.run(statement, after=after):
            yield from page
            after = page[-1][0]


def shape_of(kind: str) -> Shape:
    """What the data of such an event must look like."""
    return {DEPART: is_departure, QUEUE: is_submission}.get(kind, is_event_data)


def _event(row: Row) -> Event:
    seq, at, kind, visit, user, data, link = row
    return Event(seq, at, kind, visit, user, parse_stored(data, shape_of(kind)), link)


def link_after(previous: str, fields: Sequence[Any]) -> str:
    """The hash of an event with these fields, which follows the one with the `previous` hash."""
    import hashlib  # Loading OpenSSL is slow, and most hook calls append nothing.

    return hashlib.sha256(json.dumps([previous, *fields], default=repr).encode()).hexdigest()
