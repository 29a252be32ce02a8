"""Brings the team's register up to date with what this clone did while it was unreachable."""

from __future__ import annotations

from contextlib import suppress

from repotector.base.hints import Any
from repotector.register.backend import RegisterError
from repotector.register.events import DEPART
from repotector.register.register import Register


def deliver(shared: Register, copy: Register, after_outage: bool) -> None:
    """Send the events and claims that waited in the copy to the team's register.

    It is safe to repeat, and to run twice at once, because `adopt` skips what has arrived already.
    """
    try:
        is_waiting = bool(copy.events.latest(1))
        active = copy.visits.open() if after_outage or is_waiting else []
    except RegisterError:
        return  # A damaged copy must not shut this clone out. `doctor` names it.
    if is_waiting:
        _send_events(shared, copy)
    for local in active:
        visit = shared.visits.get(local.id)
        if visit and visit.is_open and not visit.is_remote and local.seen >= visit.seen:
            shared.claims.touch(visit, copy.claims.softly_held(local))
            if local.seen > visit.seen or is_waiting:
                shared.visits.renew(visit)


def _send_events(shared: Register, copy: Register) -> None:
    from repotector.register.history import adopt, read_history

    history = read_history(copy.backend)
    last = max((row["seq"] for row in history["events"]), default=0)
    with shared.transaction:
        events = [row for row in history["events"] if not _is_superseded(shared, row)]
        adopt(shared, {**history, "events": events})
    with suppress(RegisterError):
        copy.backend.run("DELETE FROM events WHERE seq <= :last", last=last)


def _is_superseded(shared: Register, event: dict[str, Any]) -> bool:
    """Whether this is the departure of a visit that the team's register has already seen depart.

    The server may have stored a departure and failed before it could confirm that.
    """
    visit = shared.visits.get(event["visit"]) if event["kind"] == DEPART else None
    return visit is not None and not visit.is_open and not visit.why_ended
