"""One thing that is wrong with the text of a file."""

from __future__ import annotations

from typing import NamedTuple

MARKERS = "conflict-markers"
INVALID = "invalid"
NOT_STRICT = "not-strict-json"  # valid only for a reader that allows comments and trailing commas
REPEATED_KEY = "repeated-key"
UNDECIDED = "undecided"  # a template, syntax newer than our reader, or a file past a limit


class Flaw(NamedTuple):
    rule: str
    line: int = 0
    detail: str = ""
    """The reader's complaint, or the repeated key. Never a value, which may be a secret."""
