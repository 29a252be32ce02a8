"""Moves events, and the visits that they tell of, from one store into another."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from repotector.register.backend import NO_LIMIT, Backend, Row
from repotector.register.claims import clashing
from repotector.register.events import CLAIM, DEPART, ENTER, MISSION, RELEASE
from repotector.register.register import Register
from repotector.register.visits import OPEN

History = Mapping[str, Sequence[dict[str, Any]]]
"""The rows of each table, by column name."""

# Events come last: whichever one a visit names has then been written.
COLUMNS = {
    "visits": ("id", "state", "seen", "departure", "agent_key", "details", "clone"),
    "entries": ("visit", "entry"),
    "claims": ("visit", "zone", "reason", "since", "held"),
    "touches": ("visit", "path", "content", "since", "held"),
    "marks": ("visit", "topic", "name"),
    "events": ("seq", "at", "kind", "visit", "git_user", "data"),
}
_VISIT_COLUMN = {table: columns[0] for table, columns in COLUMNS.items() if table != "events"}
_CHANGING_A_VISIT = (ENTER, CLAIM, RELEASE, MISSION, DEPART)


class Adopted(NamedTuple):
    events: int
    visits: int
    lost_claims: Sequence[str] = ()
    """Who lost their claims to a visit that was in this store first."""


def read_history(backend: Backend) -> History:
    history = {}
    for table, columns in COLUMNS.items():
        statement = f"SELECT {', '.join(columns)} FROM {table} WHERE repo = :repo ORDER BY 1, 2"
        history[table] = [dict(zip(columns, row, strict=True)) for row in backend.run(statement)]
    return history


def rename_clone(history: History, old: str, new: str) -> History:
    """The history with one clone's id replaced.

    A clone has an empty id in its own file, and needs a real one anywhere else.
    """
    visits = [{**row, "clone": new} if row["clone"] == old else row for row in history["visits"]]
    return {**history, "visits": visits}


def adopt(register: Register, history: History) -> Adopted:
    """Append the events that this store lacks, and copy the visits that they changed.

    An event is recognized by all its fields except its number, so an empty store ends up with the
    same chain.
    """
    backend, events = register.backend, history["events"]
    with register.transaction:
        numbers = _numbers_here(backend, events)
        new = [row for row in events if row["seq"] not in numbers]
        first = register.events.extend([_identity(row) for row in new]) if new else 0
        numbers |= {row["seq"]: first + place for place, row in enumerate(new)}
        register.queue.replay(map(_identity, new))
        changed = {row["visit"] for row in new if row["kind"] in _CHANGING_A_VISIT}
        departures = {row["visit"]: numbers[row["seq"]] for row in events if row["kind"] == DEPART}
        now = backend.now()
        visits = [
            {
                **row,
                "seen": min(row["seen"], now),
                "departure": departures.get(row["id"], row["departure"]),
            }
            for row in history["visits"]
            if row["id"] in changed and not _is_outdated(register, row)
        ]
        _replace_visits(backend, {**history, "visits": visits})
        arrived = {row["id"] for row in visits if row["state"] == OPEN}
        return Adopted(len(new), len(visits), list(_release_clashes(register, arrived)))


def _is_outdated(register: Register, visit: Mapping[str, Any]) -> bool:
    """Whether the row shows a visit as open that has departed here with a summary.

    An older export must not open that visit again.
    """
    known = register.visits.get(visit["id"]) if visit["state"] == OPEN else None
    return known is not None and not (known.is_open or known.why_ended)


def _identity(event: Mapping[str, Any]) -> Row:
    return tuple(event[column] for column in COLUMNS["events"][1:])


def _numbers_here(backend: Backend, events: Sequence[dict[str, Any]]) -> dict[int, int]:
    """For each of these events that this store already holds: its number here, by its own
    number."""
    stored = backend.run(
        f"SELECT {', '.join(COLUMNS['events'])} FROM events"
        " WHERE repo = :repo AND at >= :earliest ORDER BY seq DESC",
        earliest=min((row["at"] for row in events), default=NO_LIMIT),
    )
    known: dict[Row, list[int]] = {}
    for seq, *identity in stored:
        known.setdefault(tuple(identity), []).append(seq)
    return {row["seq"]: same.pop() for row in events if (same := known.get(_identity(row)))}


def _replace_visits(backend: Backend, history: History) -> None:
    ids = {row["id"] for row in history["visits"]}
    for table, column in _VISIT_COLUMN.items():
        backend.delete_all(table, column, sorted(ids))
        rows = (row for row in history[table] if row[column] in ids)
        backend.insert_all(table, [tuple(row[name] for name in COLUMNS[table]) for row in rows])


def _release_clashes(register: Register, arrived: Collection[str]) -> Iterator[str]:
    live = register.visits.live() if arrived else []
    settled = register.claims.held_by([visit for visit in live if visit.id not in arrived])
    for visit in (each for each in live if each.id in arrived):
        zones = [claim.zone for claim in register.claims.of(visit)]
        if clashing(settled, zones):
            register.claims.release(visit)
            yield visit.who
