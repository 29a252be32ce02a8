"""Where a credential is, and what tells a real one from a stand-in."""

from __future__ import annotations

import re
from typing import NamedTuple

_STAND_IN_WORDS = (b"example", b"placeholder", b"redacted", b"changeme", b"xxxxxx", b"00000000")
_STAND_IN_PARTS = (
    rb"(?:^|[-_.])(?:your|here|dummy|fake|sample|insert|replace)"
    rb"(?:api|key|token|secret)*(?:[-_.]|$)"
)


class Secret(NamedTuple):
    """It never holds the value, so it is safe to print and to store."""

    rule: str
    label: str
    start: int
    end: int
    """The value's place, in bytes of UTF-8."""
    certain: bool = True
    """False if it only looks like a credential."""
    line: int = 0
    allowed: bool = False
    """Whether its line has an allow comment."""


def is_stand_in(value: bytes) -> bool:
    """What documentation puts where a key belongs."""
    lowered = value.lower()
    return (
        any(word in lowered for word in _STAND_IN_WORDS)
        or len(set(value[-16:])) < 4
        or re.search(_STAND_IN_PARTS, lowered) is not None
    )


def is_random(value: bytes) -> bool:
    """Drawn by a machine: it has many different characters, and few of them spell words."""
    in_words = sum(map(len, re.findall(rb"[A-Z]?[a-z]{4,}|(?<![a-z])[A-Z]{4,}(?![a-z])", value)))
    is_varied = len(set(value)) >= min(10, len(value) * 0.6)
    has_digit = re.search(rb"\d", value) is not None
    return (
        is_varied and not value.isdigit() and in_words <= len(value) * (0.6 if has_digit else 0.3)
    )
