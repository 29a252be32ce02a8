"""One thing that needs the person who supervises, with its next step."""

from __future__ import annotations

import hashlib
import shlex
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from repotector.base.secrets.paths import safe_place
from repotector.base.text import one_line

COLLISION, FAILING, REFUSED, FORBIDDEN = "collision", "failing", "refused", "forbidden"
APPROVAL, BLOCKED, UNSERVED, CUT_OFF = "approval", "blocked", "unserved", "cut-off"
SILENT, OFF_CLAIM, LOST, UNKNOWN = "silent", "off-claim", "lost", "unknown"
# What would break the integration branch, then what waits for a person, then what may be amiss.
_RANKING = (
    *(COLLISION, FAILING, REFUSED, FORBIDDEN),
    *(APPROVAL, BLOCKED, UNSERVED, CUT_OFF),
    *(LOST, SILENT, OFF_CLAIM, UNKNOWN),
)


class Need(NamedTuple):
    kind: str
    title: str
    next_step: str
    detail: str = ""
    path: str = ""
    line: int = 0
    command: str = ""
    """The next step as a command line, if there is one."""
    about: Mapping[str, str] = {}
    """Where to look: an `agent`, `place`, `branch` or `pair` of places, and perhaps a `file`."""

    @property
    def rank(self) -> int:
        return _RANKING.index(self.kind)

    def lines(self) -> list[str]:
        place = safe_place(self.path, self.line) if self.path else ""
        facts = ": ".join(filter(None, (place, one_line(self.detail, 300))))
        return [
            f"{self.kind}: {one_line(self.title)}",
            *([f"    {facts}"] if facts else []),
            f"    next: {one_line(self.next_step, 300)}",
            *([f"    command: {one_line(self.command, 400)}"] if self.command else []),
        ]

    def data(self) -> dict[str, Any]:
        fields = self._asdict()
        key = digest(self.kind, self.about or self.title)
        return {"id": key, "rank": self.rank, "next": fields.pop("next_step"), **fields}


def ranked(needs: Iterable[Need]) -> list[Need]:
    """The most urgent first, and each only once."""
    once = {need.data()["id"]: need for need in needs}
    return sorted(once.values(), key=lambda need: need.rank)


def could_not_tell(reason: str, remedy: str) -> Need:
    return Need(UNKNOWN, f"Could not tell: {reason}", remedy or "look again later")


def command_line(*words: str) -> str:
    return shlex.join(["repotector", *words])


def digest(*facts: object) -> str:
    """A short name for these facts, which changes with them."""
    return hashlib.sha256(ascii(facts).encode()).hexdigest()[:12]
