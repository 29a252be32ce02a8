"""Finds any value that is named like a secret. For text that we show or store, not for gates."""

from __future__ import annotations

import re
from collections.abc import Iterator

from repotector.base.secrets.runs import Span, places_of

# The kinds of text differ in what a value without quotes is: code, a word, or the setting itself.
CODE, PROSE, SETTINGS = "code", "prose", "settings"

SECRET_WORDS = (b"secret", b"token", b"pass", b"pwd", b"credential", b"key")

_LONGEST_NAME = 24
_NAME = (
    rb"(?:secret|token|passw(?:or)?d|passphrase|_pass|pwd|credentials?"
    rb"|(?:api|secret|private|access|signing|encryption|master)[_-]?key)(?:_base)?\Z"
)
_QUOTE = rb"\\?[\"']"
_TYPED = rb"(?::[\w \t\[\]|.&?']{1,40}|(?<= )string *)="
_OPERATOR = rb"(?:%s)?\]?[ \t]*(?:%s|:=|=>|[:=])[ \t]*" % (_QUOTE, _TYPED)
# A default, a wrapped line, or the other half of a `name`/`value` pair.
_WIDER_JOINT = (
    rb"(?:%(quote)s)?[\])]?\s*(?:\?\?|\|\||or\b)\s*"
    rb"|%(operator)s(?:(?:Secret\w*|Field)?\((?:default=)?)?\s*b?"
    rb"|%(pair)s"
)
_PAIR = rb"(?:%(q)s)?,?\s+(?:%(q)s)?(?:value|default)(?:%(q)s)?[ \t]*[:=][ \t]*" % {b"q": _QUOTE}
_JOINT = _WIDER_JOINT % {b"quote": _QUOTE, b"operator": _OPERATOR, b"pair": _PAIR}
_QUOTED = rb"""(\\"[^"\n]+\\"|"(?:[^"\\\n]|\\.)+"|'[^'\n]+'|`[^`\s$]+`(?=[,;)\r\n\0]|\Z))"""
_UNREDACTED = rb"(?![\\\"']*\[redacted)"

_ANYWHERE = rb"(?:%s)%s%s" % (_JOINT, _UNREDACTED, _QUOTED)
_OF_A_VARIABLE = (
    rb"%s,\s*%s%s(?!:)" % (_QUOTE, _UNREDACTED, _QUOTED),
    rb"(?:=|:-)([^\s\"'`\\$=<{(\[][^\s\"'`\\,;(){}\[]*+)(?![(\[])",
)
# After a colon in prose, a plain word is just the sentence going on.
_WORD = rb"((?:(?<==)|(?<== ))[^\s=]\S*|(?=\S{0,80}\d)\S{6,})"
_BARE = {
    CODE: (),
    PROSE: (rb"(?:%s|%s)%s%s" % (_OPERATOR, _PAIR, _UNREDACTED, _WORD),),
    SETTINGS: (
        rb"(?:%s[>|]-?\s+|%s|%s)%s(?![>|]-?\s)(\S.*)" % (_OPERATOR, _OPERATOR, _PAIR, _UNREDACTED),
        rb">([^<\s][^<\n]*)<",
    ),
}
_TEMPLATE = rb"[\"']?(?:<[^<>]*>|\$?\{\{?[^{}]*\}\}?|\$[A-Z_]+)[\"']?"
_AFTER_A_SPACE = rb"[ \t]+%s([^\s$=]\S*)" % _UNREDACTED
_URL_PASSWORD = rb"://[^\s/:@]*:%s([^\s/${<][^\s/]*)@" % _UNREDACTED


def named_values(data: bytes, kind: str) -> Iterator[Span]:
    """Where the values are that follow a name such as `password`, in this kind of text."""
    lowered = data.lower()
    for word in SECRET_WORDS:
        covered = 0
        for place in places_of(word, lowered):
            if place < covered or (kind == CODE and not _may_follow(data[place : place + 100])):
                continue
            rest = lowered[place : place + _LONGEST_NAME]
            end = place + len(rest) - len(rest.lstrip(b"abcdefghijklmnopqrstuvwxyz_"))
            if re.search(_NAME, lowered[max(place - _LONGEST_NAME, 0) : end]):
                for start, covered in _value_after(data, place, end, kind):
                    yield start, covered
    # The gate overlooks the passwords of local hosts. In what we show, all are redacted.
    if b"@" in data and b"://" in data:
        yield from (match.span(1) for match in re.finditer(_URL_PASSWORD, data))


def _may_follow(text: bytes) -> bool:
    """Whether a value may follow here.

    This quick test saves a hook from compiling patterns for a mere sentence about tokens.
    """
    return any(sign in text for sign in b"=\"'") or b":-" in text


def _value_after(data: bytes, start: int, end: int, kind: str) -> Iterator[Span]:
    patterns = [_ANYWHERE, *_BARE[kind]]
    if data[start:end].isupper():
        patterns += _OF_A_VARIABLE
        if re.search(rb"\b(?:ENV|setx|setenv) \w*\Z", data[max(start - 80, 0) : start]):
            patterns.append(_AFTER_A_SPACE)
    for pattern in patterns:
        if value := re.compile(pattern).match(data, end):
            if not re.fullmatch(_TEMPLATE, value[1]):
                yield value.span(1)
            return
