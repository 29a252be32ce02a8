"""Shows the register: who is inside, the crossing log, and whether its chain holds."""

from __future__ import annotations

import json
from typing import Any, NamedTuple

from repotector.base.errors import RepotectorError
from repotector.base.text import (
    count,
    fitting,
    n_of_m,
    one_line,
    some,
)
from repotector.operations.depart.ending import sweep
from repotector.register.audit import Audit, audit_log
from repotector.register.events import LAND, QUEUE, Event
from repotector.visits.briefing import iso_time, quoted
from repotector.visits.presence import Occupant, occupants
from repotector.workspace.register_access import connect_now
from repotector.workspace.views import write_view
from repotector.workspace.workspace import Workspace

_IN_VIEW = 1000
_BUDGET = 3800


class Crossings(NamedTuple):
    now: int
    inside: list[Occupant]
    events: list[Event]
    total: int

    def text(self) -> str:
        inside = fitting([f"  {each.text(self.now, 200)}" for each in self.inside], _BUDGET)
        log = fitting([f"  {_event_text(event)}" for event in self.events], _BUDGET)
        lines = ["Nobody is inside."]
        if inside:
            lines = [f"Inside ({n_of_m(len(inside), len(self.inside))}):", *inside]
        if log:
            lines += [f"Crossing log, newest first ({n_of_m(len(log), self.total)}):", *log]
        return "\n".join(lines)

    def data(self) -> dict[str, Any]:
        return {
            "open": [each.data() for each in self.inside],
            "events": [event_data(event) for event in self.events],
            "total": self.total,
        }


def _event_text(event: Event) -> str:
    data = event.data
    who = one_line(str(data.get("who") or event.user), 40)
    action = data.get("action", "")
    names = _first(data, "paths", "filesTouched", "records") or []
    subject = data.get("record") or some(names) or (data["branch"] if event.kind == QUEUE else "")
    words = _first(data, "summary", "goal", "reason", "purpose", "chose", "text")
    time = iso_time(event.at)[:19] + "Z"
    parts = (f"#{event.seq}", time, event.kind, who, event.visit, action, subject)
    line = one_line(" ".join(map(str, parts)), 220)
    if event.kind == LAND:
        return f"{line} {one_line(str(words), 200)}; undo: {one_line(str(data.get('undo')), 2000)}"
    return f"{line} {quoted(str(words), 80)}" if words else line


def _first(data: dict[str, Any], *keys: str) -> Any:
    return next(filter(None, map(data.get, keys)), None)


def event_data(event: Event) -> dict[str, Any]:
    stamp = {"seq": event.seq, "at": iso_time(event.at), "event": event.kind, "visit": event.visit}
    return {**event.data, **stamp, "user": event.user, "hash": event.hash}


def crossings(workspace: Workspace, limit: int = 12) -> Crossings:
    """Who is inside, and the latest events."""
    if limit < 1:
        raise RepotectorError("the limit must be 1 or more")
    connect_now(workspace)
    sweep(workspace)
    register = workspace.register
    events = register.events.latest(max(limit, _IN_VIEW))
    if events:
        lines = (json.dumps(event_data(event)) + "\n" for event in reversed(events))
        write_view(workspace, "register.jsonl", "".join(lines))
    total, _ = register.events.end()
    return Crossings(register.now(), occupants(workspace), events[:limit], total)


class ChainReport(NamedTuple):
    audit: Audit

    @property
    def exit_status(self) -> int:
        return 1 if self.audit.problem else 0

    def text(self) -> str:
        sound, head, problem = self.audit
        if problem:
            return f"verdict: fail (event {sound + 1} {problem}; {sound:,} before it are sound)"
        verdict = f"verdict: pass ({count(sound, 'event')} in one chain)"
        return f"{verdict}\nhead: {head}" if head else verdict

    def data(self) -> dict[str, Any]:
        sound, head, problem = self.audit
        return {
            "verdict": "fail" if problem else "pass",
            "events": sound,
            "head": head,
            "firstBad": sound + 1 if problem else None,
            "problem": problem or None,
        }


def verify_chain(workspace: Workspace) -> ChainReport:
    """Reads the whole register, and names the first event that was edited or removed."""
    connect_now(workspace)
    register = workspace.register
    register.backend.check()
    return ChainReport(audit_log(register.events))
