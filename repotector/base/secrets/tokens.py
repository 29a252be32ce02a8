"""Finds machine-made tokens, by their shape or by the name that they are given."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence

from repotector.base.secrets.formats import JOINED_TOKENS, NAMED_TOKENS, TOKENS, Format
from repotector.base.secrets.runs import TOKEN_CHARACTERS, Span
from repotector.base.secrets.secret import Secret, is_random, is_stand_in

GENERIC = "generic-secret"

_FORMATS = (*TOKENS, *JOINED_TOKENS)
_MARKS = [(mark.decode(), each) for each in _FORMATS for mark in each.marks.split()]

_SECRET_NAMES = ("key", "secret", "token", "passw", "credential", "auth")
_SECRET_NAME = (
    rb"(?:secret|(?<!request)(?<!change)(?<!page)(?<!next)(?<!csrf)token"
    rb"|passw(?:or)?d|(?<!amz)credentials?|auth(?:orization)?|keybase"
    rb"|(?:api|app|access|secret|private|auth|signing|encryption|master|account|license)key)\d*$"
)
# Read backwards from the value, so that it is tried at one place only.
_ASSIGNMENT_BACKWARDS = (
    rb"(?: (?:reraeB|cisaB|nekot))?[\"'`]?\\?b?[ \t]*(?:>=|=:|[=:])(?:[ \t]*(?:rts|gnirts) ?:)?"
    rb"[ \t]*\]?[\"'`]?\\?([\w.-]+)"
)
_BARE_VALUE = rb"[\w+/.-]{20,}+=*+(?![(\[])"
_QUOTED_VALUE = rb"(?![$%]|pbkdf2_|argon2)[!#-&(-\[\]-z]{20,}+(?=\\?[\"'])"
_LONGEST_VALUE = 2000
_BASE64 = TOKEN_CHARACTERS.translate(None, b"_-")
_RUN_END = 250


def find_tokens(data: bytes, runs: Sequence[Span]) -> Iterator[Secret]:
    # Text, because `in` is several times slower on bytes.
    nearby = b" ".join({_where_marks_lie(data, *run) for run in runs}).decode("latin-1")
    yield from _by_shape(data, dict.fromkeys([each for mark, each in _MARKS if mark in nearby]))
    yield from _by_name(data, runs)


def _where_marks_lie(data: bytes, start: int, end: int) -> bytes:
    """A run and what leads up to it, less what holds marks by chance: checksums and Base64."""
    if end - start < 96 and data.startswith(b"sha512-", start) and data.startswith(b"==", end):
        return b""
    lead = max(start - 12, 0)
    if end - start > 4 * _RUN_END and not data[start:end].translate(None, _BASE64):
        return data[lead : start + _RUN_END] + b" " + data[end - _RUN_END : end]
    return data[lead:end]


def _by_shape(data: bytes, formats: Iterable[Format]) -> Iterator[Secret]:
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
    return not text.translate(None, TOKEN_CHARACTERS) and not text.islower() and is_random(text)


def _by_name(data: bytes, runs: Sequence[Span]) -> Iterator[Secret]:
    for start, _ in runs:
        before = data[max(start - 80, 0) : start].rpartition(b"\n")[2]
        lowered = before.lower().decode("latin-1")
        if not any(name in lowered for name in _SECRET_NAMES):
            continue
        assignment = re.match(_ASSIGNMENT_BACKWARDS, before[::-1])
        # A bare colon joins the parts of a name, as in an ARN.
        if not assignment or (before.endswith(b":") and before[-2:-1].isalnum()):
            continue
        shape = _QUOTED_VALUE if before.endswith((b'"', b"'")) else _BARE_VALUE
        value = re.compile(shape).match(data, start, start + _LONGEST_VALUE)
        if value and not is_stand_in(value[0]):
            name = assignment[1][::-1].lower().translate(None, b"_.-")
            yield from _named(name, value)


def _named(name: bytes, value: re.Match[bytes]) -> Iterator[Secret]:
    is_secret_name = re.search(_SECRET_NAME, name) is not None
    for each in NAMED_TOKENS if is_secret_name or name.endswith(b"key") else ():
        if any(mark in name for mark in each.marks.split()) and re.fullmatch(each.regex, value[0]):
            yield Secret(each.rule, each.label, *value.span())
    if is_secret_name and is_random(value[0]):
        yield Secret(GENERIC, "random value under a secret's name", *value.span(), certain=False)
