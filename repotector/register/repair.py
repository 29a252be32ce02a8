"""Puts a new register in place of a damaged one, with all that can be read of it."""

from __future__ import annotations

import os
import shutil
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing, suppress
from typing import Any, NamedTuple

from repotector.base.files import remove_quietly, scratch_name
from repotector.git.location import Location
from repotector.register.audit import audit_log
from repotector.register.backend import NO_LIMIT, DamagedError, Row
from repotector.register.events import DEPART, LOST, REPAIR, Event, link_after
from repotector.register.history import COLUMNS, read_history
from repotector.register.register import Register
from repotector.register.salvage import stored_rows
from repotector.register.soundness import is_sound
from repotector.register.sqlite import SqliteBackend
from repotector.register.visits import Visit, state_after

# Marks are left out: without them, an agent is only told something again. The queue is rebuilt
# from the events.
_TABLES = {
    "events": (*COLUMNS["events"], "hash"),
    **{table: COLUMNS[table] for table in ("visits", "entries", "claims", "touches")},
    "chain_ends": ("seq", "hash"),
}
_SIDE_FILES = ("-journal", "-wal", "-shm")
# A garbled number must not fill the log with lost events.
_MOST_LOST = 1_000_000

Rows = dict[str, list[dict[str, Any]]]


class Repair(NamedTuple):
    problem: str
    kept_in: str
    """The folder that holds the damaged file, as it was."""
    events: int
    lost: int
    """Events that are known to be missing. There may be more."""
    visits: int


def repair(register: Register, file: str, location: Location, user: str) -> Repair | None:
    """Rebuild the register in `file` if it is damaged, and say what was saved.

    None if it is sound. If the repair fails, nothing has changed.
    """
    problem = _problem(register)
    register.close()
    if not problem:
        return None
    rows = _salvaged(file)
    events = _in_sequence(rows, has_gaps=register.is_copy)
    lost = sum(kind == LOST for _, kind, *_ in events)
    draft = scratch_name(file)
    try:
        with closing(Register(SqliteBackend(draft, 0), location)) as new, new.transaction:
            new.events.extend(events)
            new.queue.replay(events)
            visits = _restore_visits(new, rows)
            new.events.append(REPAIR, {"reason": problem, "lost": lost}, user)
        kept_in = _set_aside(file)
        os.replace(draft, file)
    finally:
        remove_quietly(draft)
    return Repair(problem, kept_in, len(events) - lost, lost, visits)


def _problem(register: Register) -> str:
    try:
        register.backend.check()
        rows = [row for table in read_history(register.backend).values() for row in table]
        register.queue.entries()
        register.landers.live()
        register.mailbox.unread()
        audit = audit_log(register.events)
    except DamagedError as error:
        return error.cause
    # A copy drops the events that it has delivered.
    if audit.problem and not register.is_copy:
        return f"event {audit.events + 1} {audit.problem}"
    return "" if all(map(is_sound, rows)) else "a row cannot be read"


def _salvaged(file: str) -> Rows:
    """A row does not name its table, but it fits only one."""
    rows: Rows = {table: [] for table in _TABLES}
    if not os.path.isfile(file):
        return rows
    with open(file, "rb") as stream:
        found = dict.fromkeys(filter(None, stored_rows(stream.read(), os.path.dirname(file))))
    for _repo, *values in found:
        for table, columns in _TABLES.items():
            row = dict(zip(columns, values, strict=False))
            if len(values) == len(columns) and is_sound(row):
                rows[table].append(row)
    return rows


def _in_sequence(rows: Rows, *, has_gaps: bool) -> list[Row]:
    """The saved events in order.

    A lost or altered one is replaced by a placeholder, because visits refer to events by number.
    """
    links = {0: ""} | {row["seq"]: row["hash"] for row in rows["events"]}
    saved: dict[int, Row] = {}
    for row in rows["events"]:
        seq, *fields, link = row.values()
        previous = links.get(seq - 1)
        if previous is None or link == link_after(previous, [seq, *fields]):
            saved[seq] = tuple(fields)
    if has_gaps:
        return [saved[seq] for seq in sorted(saved)]
    numbers = (*links, *(row["seq"] for row in rows["chain_ends"]))
    last = max(seq for seq in numbers if seq <= len(saved) + _MOST_LOST)
    events: list[Row] = []
    at = min((at for at, *_ in saved.values()), default=0)
    for seq in range(1, last + 1):
        event = saved.get(seq) or (at, LOST, "", "", "{}")
        events.append(event)
        at, *_ = event
    return events


def _restore_visits(register: Register, rows: Rows) -> int:
    """A freed page may hold an older state of a row. The log says which visits have ended."""
    by_age = sorted(rows["visits"], key=lambda row: (row["departure"], row["seen"]))
    visits = {row["id"]: row for row in by_age}
    register.backend.insert_all("visits", [tuple(row.values()) for row in visits.values()])
    departures = {event.visit: event for event in register.events.latest(NO_LIMIT, DEPART)[::-1]}
    for visit in _ended_by(register, departures):
        register.visits.save(visit)
    inside = {visit.id for visit in register.visits.open()}
    for table, key in (("entries", "visit"), ("claims", "zone"), ("touches", "path")):
        ordered = sorted(rows[table], key=lambda row: (row.get("since"), not row.get("held")))
        latest = {(row["visit"], row[key]): row for row in ordered}
        kept = (row for row in latest.values() if table != "entries" or row["visit"] in inside)
        register.backend.insert_all(table, [tuple(row.values()) for row in kept])
    return len({*visits, *departures})


def _ended_by(register: Register, departures: dict[str, Event]) -> Iterator[Visit]:
    """The visits whose own row is lost, or does not know of their last departure."""
    for event in departures.values():
        visit = register.visits.get(event.visit)
        if visit is None or visit.departure < event.seq:
            visit = visit or Visit(event.visit, who=event.data.get("who", ""), user=event.user)
            yield visit._replace(
                state=state_after(event.data),
                seen=event.at,
                departure=event.seq,
                why_ended=event.data.get("reason", ""),
            )


def _set_aside(file: str) -> str:
    """Keep the damaged file in a new folder, and return that folder.

    The file is copied, not moved, so that there is no moment at which the register seems empty.
    """
    folder, name = os.path.split(file)
    kept_in = tempfile.mkdtemp(prefix=time.strftime("damaged-%Y%m%d-"), dir=folder)
    if os.path.isfile(file):
        try:
            shutil.copy2(file, kept_in)
        except OSError:
            shutil.rmtree(kept_in)
            raise
    else:
        os.rename(file, os.path.join(kept_in, name))
    for ending in _SIDE_FILES:
        with suppress(FileNotFoundError):
            os.rename(file + ending, os.path.join(kept_in, name + ending))
    return kept_in
