"""Where a credential is, and what tells a real one from a stand-in."""

from __future__ import annotations

import re

from repotector.base.hints import NamedTuple

_STAND_IN = (
    rb"(?i:example|placeholder|redacted|changeme|x{6}|0{8}|\.\.\.|(?:^|[-_.])"
    rb"(?:your|here|dummy|fake|sample|insert|replace)(?:api|key|token|secret)*(?:[-_.]|$))"
    rb"|-(?:test|mock|invalid|key|token|secret)"
)
# A piece of each key that Stripe, GitHub, Google, Telegram and jwt.io print in their manuals, and
# of the fixed keys of Azure's and Supabase's local emulators.
_PUBLISHED = (
    b"4eC39HqLyj BQokikJOvB 26PHem9AhJ tR3PYbcVNZ 16C7e42F29 1B4a2e7783 DaGmWKa4Js DOCAbC123d "
    b"AAHdqTcvCH SflKxwRJSM Eby8vdM02x C2y6yDjf5/ N7UND0UgjK"
)


class Secret(NamedTuple):
    """The kind and place of a credential.

    It never holds the value, so it is safe to print and store.
    """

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
    """Whether it is what documentation puts where a key belongs."""
    return (
        len(set(value[-16:])) < 4
        or re.search(_STAND_IN, value) is not None
        or any(piece in value for piece in _PUBLISHED.split())
    )


def is_random(value: bytes) -> bool:
    """Whether it has many different characters, which do not spell words."""
    pieces = re.findall(rb"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+", value)
    length = sum(map(len, pieces))
    in_words = sum(len(piece) for piece in pieces if len(piece) > 3 and piece.isalpha())
    is_varied = len(set(value)) >= min(10, len(value) * 0.6)
    has_short_pieces = length <= len(pieces) * 4 and in_words <= length * 0.7
    # In one letter case the pieces are long, and it is the scattered digits that tell.
    has_scattered_digits = len(re.findall(rb"\d[A-Za-z]", value)) >= max(2, length // 12)
    return is_varied and (has_short_pieces or has_scattered_digits)
