"""Finds machine-made tokens, by their shape or by the name that they are given."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence

from repotector.base.secrets.formats import JOINED_TOKENS, NAMED_TOKENS, TOKENS, Format
from repotector.base.secrets.joints import (
    ASSIGNED,
    BESIDE_WORDS,
    PAIRED,
    Name,
    may_be_named,
    names_of,
)
from repotector.base.secrets.runs import TOKEN_CHARACTERS, Span
from repotector.base.secrets.secret import Secret, is_random, is_stand_in

GENERIC = "generic-secret"

_FORMATS = (*TOKENS, *JOINED_TOKENS)
_HINTS = [(hint.decode(), each) for each in _FORMATS for hint in each.hints.split()]

_SECRET_NAME = (
    rb"(?:secret|(?<!request)(?<!change)(?<!page)(?<!next)(?<!csrf)token"
    rb"|passw(?:or)?d|(?<!amz)credentials?|auth(?:orization)?|keybase"
    rb"|(?:api|app|access|secret|private|auth|signing|encryption|master|account|license)key)\d*$"
)
# What ends in a letter or digit, and yet is no word that the key could be the tail of.
_NO_WORD = (
    rb"(?:\\(?:[abefnrtv0]|[0-7]{3}|x[0-9a-fA-F]{2}|u[0-9a-fA-F]{4})|[%=][0-9A-F]{2}"  # an escape
    rb"|\[[0-9;:?]*[mK]|\[\??[0-9;]+[A-HJhl]|\x9b[0-9;]*m|\x1b\(B"  # a terminal's code
    rb"|[\x81-\xfe][A-Za-z])\Z"  # a character of Shift JIS, GBK or Big5
)
_BARE_VALUE = rb"[\w+/.-]{20,}+=*+(?![(\[])"
_QUOTED_VALUE = rb"(?![$%]|pbkdf2_|argon2)[!#-&(-\[\]-z]{20,}+(?=\\?[\"'])"
_LONGEST_VALUE = 2000
_BASE64 = TOKEN_CHARACTERS.translate(None, b"_-")
_RUN_END = 250


def find_tokens(data: bytes, runs: Sequence[Span]) -> Iterator[Secret]:
    # Text, because `in` is several times slower on bytes.
    nearby = b" ".join({_where_hints_lie(data, *run) for run in runs}).decode("latin-1")
    yield from _by_shape(data, dict.fromkeys([each for hint, each in _HINTS if hint in nearby]))
    yield from _by_name(data, runs)


def _where_hints_lie(data: bytes, start: int, end: int) -> bytes:
    """The bytes to search for formats' hints: a run and what leads up to it.

    Checksums and the middle of long Base64 are left out, since they hold hints by chance.
    """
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
    """Whether a match is a token by itself, and not the tail of a word, as in `task-…`, or a
    chance stretch of encoded data."""
    before, after = data[max(start - 40, 0) : start], data[end : end + 40]
    if after[:1].isalnum() or (len(after) == 40 and after[:1] in b"+/" and _is_encoded(after)):
        return False
    if before[-1:].isalnum():
        return re.search(_NO_WORD, before) is not None
    return not (len(before) == 40 and _is_encoded(before))


def _is_encoded(text: bytes) -> bool:
    return not text.translate(None, TOKEN_CHARACTERS) and not text.islower() and is_random(text)


def _by_name(data: bytes, runs: Sequence[Span]) -> Iterator[Secret]:
    for start, end in runs:
        # The hyphen of `${NAME:-default}` or `${NAME-default}` is no part of the value.
        start += data.endswith(b":-", 0, start + 1)
        if data.endswith(b"${", 0, start):
            start = data.find(b"-", start, end) + 1 or start
        if not may_be_named(data, start, end):
            continue
        shape = _QUOTED_VALUE if data.endswith((b'"', b"'"), 0, start) else _BARE_VALUE
        value = re.compile(shape).match(data, start, start + _LONGEST_VALUE)
        if value and not is_stand_in(value[0]):
            for name in names_of(data, *value.span()):
                yield from _named(name, value)


def _named(name: Name, value: re.Match[bytes]) -> Iterator[Secret]:
    is_secret_name = re.search(_SECRET_NAME, name.letters) is not None
    is_key = is_secret_name or (name.letters.endswith(b"key") and name.bond != BESIDE_WORDS)
    if not is_key or not (name.bond == ASSIGNED or is_random(value[0])):
        return
    for each in NAMED_TOKENS:
        is_providers = any(hint in name.letters for hint in each.hints.split())
        if is_providers and re.fullmatch(each.regex, value[0]):
            yield Secret(each.rule, each.label, *value.span())
    if is_secret_name and name.bond in (ASSIGNED, PAIRED) and is_random(value[0]):
        yield Secret(GENERIC, "random value under a secret's name", *value.span(), certain=False)
