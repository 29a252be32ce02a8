"""Long runs of token characters. Every machine-made key holds one, and little else does."""

from __future__ import annotations

from collections.abc import Iterator

_LOWER_CASE = b"abcdefghijklmnopqrstuvwxyz"
_SEPARATORS = b"/_-"
TOKEN_CHARACTERS = _LOWER_CASE + _LOWER_CASE.upper() + _SEPARATORS + b"0123456789+"

_PASSWORD_SYMBOLS = b"!@#$%^&*"
_MASK = bytes(byte in TOKEN_CHARACTERS + _PASSWORD_SYMBOLS for byte in range(256))
_SHORTEST_RUN = b"\1" * 20
_ORDINARY = _LOWER_CASE + _SEPARATORS + _PASSWORD_SYMBOLS
_HYPHEN = ord("-")

Span = tuple[int, int]


def random_runs(data: bytes) -> list[Span]:
    """The start and end of each long run that does not look like a name.

    It takes one pass over the bytes, where a search for each format would take a hundred.
    """
    find = (data.translate(_MASK) + b"\0").find
    runs = []
    end = 0
    while (start := find(_SHORTEST_RUN, end)) >= 0:
        end = find(0, start)
        run = data[start:end]
        # Names in snake_case, CamelCase and UPPER_CASE are most of the runs in code.
        unusual = run.translate(None, _ORDINARY)
        if not unusual:
            is_name = not run[-20:].isalpha()
        elif unusual.isalpha():
            is_camel = len(unusual) * 5 <= len(run) and (run[:1].isupper() or _HYPHEN not in run)
            is_name = is_camel or (run.isupper() and not run.isalpha())
        else:
            separators = len(run) - len(run.translate(None, _SEPARATORS))
            is_name = len(unusual) * 7 < len(run) < separators * 10
        if not is_name:
            runs.append((start, end))
    return runs


def places_of(mark: bytes, data: bytes) -> Iterator[int]:
    """Where each `mark` starts. Unlike a pattern, this costs a hook nothing to compile."""
    place = -1
    while (place := data.find(mark, place + 1)) >= 0:
        yield place
