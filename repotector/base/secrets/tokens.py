"""Finds machine-made tokens. Each holds a long run of token characters, which little else does."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from repotector.base.secrets.formats import JOINED_TOKENS, NAMED_TOKENS, TOKENS, Format
from repotector.base.secrets.secret import Secret, is_random, is_stand_in

GENERIC = "generic-secret"

_SMALL = b"abcdefghijklmnopqrstuvwxyz"
_ALPHABET = _SMALL + _SMALL.upper() + b"0123456789+/_-"
_MASK = bytes(byte in _ALPHABET for byte in range(256))
_SHORTEST_RUN = b"\1" * 16
_FORMATS = (*TOKENS, *JOINED_TOKENS)
_MARKS = [(mark, each) for each in _FORMATS for mark in each.marks.split()]

_SECRET_NAMES = (b"key", b"secret", b"token", b"passw", b"credential", b"auth")
_SECRET_NAME = (
    rb"(?:secret|token|passw(?:or)?d|credentials?|auth(?:orization)?|keybase"
    rb"|(?:api|app|access|secret|private|auth|signing|encryption|master|account|license)key)\d*$"
)
# Read backwards from the value, so that it is tried at one place only.
_ASSIGNMENT_BACKWARDS = (
    rb"(?: (?:reraeB|cisaB|nekot))?[\"'`]?\\?b?[ \t]*(?:>=|=:|[=:])(?:[ \t]*(?:rts|gnirts) ?:)?"
    rb"[ \t]*\]?[\"'`]?\\?([\w.-]+)"
)


def find_tokens(data: bytes) -> Iterator[Secret]:
    runs = list(_random_runs(data))
    if runs:
        nearby = b" ".join([data[max(start - 12, 0) : end] for start, end in runs])
        yield from _announced(data, list({each: 0 for mark, each in _MARKS if mark in nearby}))
        yield from _assigned(data, runs)


def _random_runs(data: bytes) -> Iterator[tuple[int, int]]:
    """One pass at the speed of C. A search for each format's literal would take a hundred."""
    find = (data.translate(_MASK) + b"\0").find
    end = 0
    while (start := find(_SHORTEST_RUN, end)) >= 0:
        end = find(0, start)
        run = data[start:end]
        rest = run.translate(None, _SMALL + b"/_-")
        # Names in snake_case, CamelCase and UPPER_CASE are most of the runs in code.
        if rest.isalpha():
            if len(rest) * 5 > len(run) and not (b"_" in run and run.isupper()):
                yield start, end
        elif rest:
            yield start, end


def _announced(data: bytes, formats: Sequence[Format]) -> Iterator[Secret]:
    for each in formats:
        for match in re.finditer(each.regex, data):
            start, end = match.span(match.re.groups)
            if _stands_alone(data, *match.span()) and not is_stand_in(data[start:end]):
                yield Secret(each.rule, each.label, start, end, each.certain)


def _stands_alone(data: bytes, start: int, end: int) -> bool:
    """Not the tail of a word, as in `task-…`, nor a chance stretch of encoded data."""
    before, after = data[max(start - 40, 0) : start], data[end : end + 40]
    if after[:1].isalnum() or (len(after) == 40 and after[:1] in b"+/" and _is_encoded(after)):
        return False
    if before[-1:].isalnum():
        return re.search(rb"(?:\\[nrt]|%[0-9A-F]{2})\Z", before) is not None
    return not (len(before) == 40 and _is_encoded(before))


def _is_encoded(text: bytes) -> bool:
    return not text.translate(None, _ALPHABET) and not text.islower() and is_random(text)


def _assigned(data: bytes, runs: Sequence[tuple[int, int]]) -> Iterator[Secret]:
    for start, _ in runs:
        before = data[max(start - 80, 0) : start].rpartition(b"\n")[2]
        lowered = before.lower()
        if not any(map(lowered.__contains__, _SECRET_NAMES)):
            continue
        assignment = re.match(_ASSIGNMENT_BACKWARDS, before[::-1])
        value = re.compile(rb"[\w+/.-]+=*+(?![(\[])").match(data, start, start + 2000)
        if not assignment or not value or is_stand_in(value[0]):
            continue
        name = assignment[1][::-1].lower().translate(None, b"_.-")
        if re.search(_SECRET_NAME, name):
            yield from _named(name, value)


def _named(name: bytes, value: re.Match[bytes]) -> Iterator[Secret]:
    for each in NAMED_TOKENS:
        if any(mark in name for mark in each.marks.split()) and re.fullmatch(each.regex, value[0]):
            yield Secret(each.rule, each.label, *value.span())
    if is_random(value[0]):
        yield Secret(GENERIC, "random value under a secret's name", *value.span(), certain=False)
