"""What a departed visit leaves for the next ones, and how it is worded."""

from __future__ import annotations

import time
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from repotector.base.text import count, one_line, some
from repotector.register.events import Event


class Briefing(NamedTuple):
    visit: str
    at: str
    """When the visit departed, in ISO 8601 and UTC, so that the text sorts by time."""
    who: str = "unknown"
    model: str = ""
    purpose: str = ""
    user: str = ""
    branch: str = ""
    summary: str = ""
    reason: str = ""
    """Why the departure was automatic. Empty for a deliberate one."""
    touched: Sequence[str] = ()
    unattributed: Sequence[str] = ()
    unfinished: Sequence[str] = ()
    shared_with: Sequence[str] = ()
    incomplete: Sequence[str] = ()
    evidence: Mapping[str, Any] | None = None
    """The evidence pack. None in a note from another clone, since nothing in it was verified
    here."""

    @classmethod
    def of(cls, event: Event) -> Briefing:
        stored = {name: event.data[key] for name, key in _KEYS.items() if key in event.data}
        stored.update(visit=event.visit, at=iso_time(event.at), user=event.user)
        return cls(**stored)

    def data(self) -> dict[str, Any]:
        named = {key: getattr(self, name) for name, key in _KEYS.items()}
        return {**named, "synthetic": bool(self.reason)}

    def byline(self) -> str:
        branch = f" on {one_line(self.branch, 40)}" if self.branch else ""
        return f"{one_line(self.who, 40)}{branch}, {self.at[:16].replace('T', ' ')} UTC"

    def files(self, most: int) -> str:
        names = f": {some(self.touched, most)}" if self.touched else ""
        return f"{count(len(self.touched), 'file')} touched{names}"

    def caveats(self, most: int) -> list[str]:
        lists = (
            ("left uncommitted", self.unfinished if self.reason else ()),
            ("unattributed (changed meanwhile, not by its tool calls)", self.unattributed),
            ("may include unclaimed edits by", self.shared_with),
        )
        return [
            *(f"{title}: {some(items, most)}" for title, items in lists if items),
            *(f"incomplete: {reason}" for reason in self.incomplete),
        ]


_KEYS = {name: name for name in Briefing._fields} | {
    "touched": "filesTouched",
    "shared_with": "sharedWith",
}


def iso_time(milliseconds: int) -> str:
    seconds, rest = divmod(milliseconds, 1000)
    return time.strftime(f"%Y-%m-%dT%H:%M:%S.{rest:03}Z", time.gmtime(seconds))


def ago(then: int, now: int) -> str:
    seconds = max(0, now - then) // 1000
    for unit, length in (("d", 86400), ("h", 3600), ("min", 60)):
        if seconds >= length:
            return f"{seconds // length} {unit} ago"
    return f"{seconds} s ago"


def quoted(text: str, limit: int) -> str:
    """A visitor's words on one line and in quotes.

    Their own quotes are changed, so that the words cannot pass for ours.
    """
    return '"{}"'.format(one_line(text, limit).replace('"', "'"))
