"""Checks that no event of the log was edited, removed or added from outside."""

from __future__ import annotations

from typing import NamedTuple

from repotector.register.events import EventLog, link_after


class Audit(NamedTuple):
    events: int
    """How many events are intact, counting from the first."""
    head: str
    problem: str = ""
    """What is wrong with the next event. Empty if the whole log is intact."""


def audit_log(log: EventLog) -> Audit:
    """Follow the chain of hashes up to the first event that breaks it."""
    last, last_hash = log.end()
    sound, head = 0, ""
    for seq, *fields, link in log.rows():
        if seq != sound + 1:
            return Audit(sound, head, "was removed")
        if link != link_after(head, [seq, *fields]) or (seq == last and link != last_hash):
            return Audit(sound, head, "was edited")
        sound, head = seq, link
    if sound < last:
        return Audit(sound, head, "was removed")
    # Others may have appended meanwhile.
    last, _ = log.end()
    if sound > last:
        return Audit(last, last_hash, "was added from outside")
    return Audit(sound, head)
