"""Finds the name that a value is given, however the two are joined.

The name is the nearest word before the value, with only punctuation and joining words between.
That covers assignments, defaults, `ENV` lines, flags, tags and `name`/`value` pairs alike.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from repotector.base.hints import NamedTuple

# How surely a name and a value belong together, from most to least.
ASSIGNED = "assigned"  # name = value
PAIRED = "paired"  # getenv("NAME", value), or a line break or `value:` between them
BESIDE = "beside"  # ENV NAME value
BESIDE_WORDS = "beside words"  # Secret access key: value

_REACH = 240
_MOST_JOINING_WORDS = 8
_SECRET_WORDS = ("key", "secret", "token", "passw", "credential", "auth")
_BEFORE_A_VALUE = b" \t\n\"'`=:>(,|-;"

# Source code inside JSON, as in a notebook, has its quotes and line breaks escaped.
_ESCAPES = (
    (rb'(?:\\r)?\\n",\s*"|(?:\\r)?\\n', b"\n"),
    (rb"\\+\r?\n|\\t", b" "),
    (rb'\\+"|&quot;', b'"'),
)
# A closing tag, a comment at a line's end, a description, or the heading of a block of text.
_ASIDE = (
    rb"</\w+>|(?<=\s)(?:#|//) [^\n]*(?=\n)|(?:description|help)\s*[=:]\s*\"[^\"\n]*\""
    rb"|(?<=[<>|])-(?=\s)|-(?=>)|(?<=:)-\Z|\[(?:None|\d*)\]|/\*[^*]*\*/|(?<=: )&\w+"
)
_WORD = rb"(\w(?:[\w.-]*\w)?)"
_JOINING_WORD = (
    rb"(?i)[\w.-]*(?:value|default|fallback|or_?else|unwrap_or|str|string)|val|or|is|to|_"
    rb"|[bfrul]|u8|static|type|optional|none|null|bytes?|field|some|sensitive|true|false|new"
    rb"|secret|unset|cdata|bearer|basic|token"
)
_PUNCTUATION = rb"[\s\"'`\\=:,()\[\]{<>|?&!@.]*"
_OPERATOR = rb"[\\\"'`\]]*[ \t]*(?::=|=>|[=:])[ \t]*[\\\"'`]*"
# Two joints that have other words in them. The group is the name.
_FIELD = rb"[\"']?%s[\"']?\s*+[:=]\s*+[\"']?"
_LONG_JOINTS = (
    # Other fields or arguments stand between the name and its value.
    rb"(?i)(?:%s|\(\s*+[\"'])([\w.-]++)[\"']?,?(?:\s*+%s[\w.-]++[\"']?,?){1,3}\s*+%s\Z"
    % (_FIELD % b"(?:name|key)", _FIELD % rb"(?!name|key)\w++", _FIELD % b"(?:value|default)"),
    # The name is assigned a variable of the environment, and the value is its default.
    rb"(?i)\b(\w++)[\"']?(?:: \w++)?\s*+[=:]\s*+[\w.:]*env[\w.]*+(?:[(\[]\s*[\"']\w++[\"'][)\]]?)?"
    rb"\s*+(?:,|\|\||\?\?|or)\s*+(?:default=)?[\"'`]\Z",
)
_LONG_JOINT_WORDS = (b"value", b"default", b"env")
# A shell's `${NAME-default}`, and a row of a table that has the name in the cell before.
_BARE_JOINT = rb"\$\{(\w+)-\Z|(?:\A|[\n,;])(\w[\w .-]*)[,;]\Z"
_NAME_AFTER = rb"(?i)[\"']?,?\s*[\"']?(?:name|key)[\"']?\s*[:=]\s*[\"']?([\w.-]+)"
_FIRST_FIELD = rb"(?i)(?:(?<!\w)- |\{|<\w+ )\s*[\"']?value[\"']?\s*[:=]\s*[\"']?\Z"


class Name(NamedTuple):
    letters: bytes
    """The name in lower case, with nothing between its words."""
    bond: str


def may_be_named(data: bytes, start: int, end: int) -> bool:
    """A quick test that rules out most values, which have no word like `key` near them."""
    if not start or data[start - 1] not in _BEFORE_A_VALUE:
        return False
    # Text, because `in` is several times slower on bytes.
    near = data[max(start - _REACH, 0) : start].lower().decode("latin-1")
    if "value" in near[-16:]:
        near += data[end : end + _REACH].lower().decode("latin-1")
    return any(word in near for word in _SECRET_WORDS)


def names_of(data: bytes, start: int, end: int) -> Iterator[Name]:
    """What the value between `start` and `end` may be called."""
    before = _unescaped(data[max(start - _REACH, 0) : start])
    is_first_field = re.search(_FIRST_FIELD, before[-40:])
    if is_first_field and (after := re.match(_NAME_AFTER, _unescaped(data[end : end + _REACH]))):
        yield Name(_letters(after[1]), PAIRED)
        return
    yield from _nearest_names(before)
    if before.endswith((b"-", b",", b";")) and (bare := re.search(_BARE_JOINT, before)):
        yield Name(_letters(bare[1] or bare[2]), PAIRED)
    if heading := _heading_above(data, start):
        yield Name(_letters(heading), PAIRED)
    lowered = before.lower()
    for pattern in _LONG_JOINTS if any(word in lowered for word in _LONG_JOINT_WORDS) else ():
        if joined := re.search(pattern, before):
            yield Name(_letters(joined[1]), PAIRED)


def _heading_above(data: bytes, start: int) -> bytes:
    """The heading of the value's column, if the text is a CSV file such as AWS hands out."""
    _, is_below, cells = data[max(start - _REACH, 0) : start].rpartition(b"\n")
    headings, column = data[:_REACH].partition(b"\n")[0].split(b","), cells.count(b",")
    is_whole_cell = not cells.rpartition(b",")[2].strip(b'"')
    if not (is_below and is_whole_cell and len(headings) > 1):
        return b""
    rest = data[start : start + _REACH].partition(b"\n")[0]
    return headings[column].strip(b'"\r') if column + rest.count(b",") == len(headings) - 1 else b""


def _nearest_names(before: bytes) -> Iterator[Name]:
    # Gaps and words take turns, and a gap comes last.
    parts = re.split(_WORD, re.sub(_ASIDE, b" ", before))
    joint = b""
    for _ in range(min(len(parts) // 2, _MOST_JOINING_WORDS)):
        gap, word = parts.pop(), parts.pop()
        if not re.fullmatch(_PUNCTUATION, gap):
            return
        joint = gap + joint
        if bond := _bond(parts[-1], joint):
            yield Name(_letters(word), bond)
            if phrase := re.search(rb"(?:[A-Za-z]+ ){1,3}\Z", b"".join(parts[-7:])):
                yield Name(_letters(phrase[0] + word), BESIDE_WORDS)
        if not re.fullmatch(_JOINING_WORD, word):
            return
        joint = word + joint


def _bond(lead: bytes, joint: bytes) -> str | None:
    """How `joint` ties the word before it to the value. None if they only follow each other."""
    if joint == b":":
        # A bare colon joins the parts of a name, as in an ARN, unless it gives a default.
        return PAIRED if lead.endswith(b"${") else None
    if re.fullmatch(_OPERATOR, joint):
        return ASSIGNED
    if re.search(rb"[=:>]|\?\?|\|\||\bor\b", joint):
        return PAIRED
    if b"," in joint or b")" in joint:
        # A variable before a comma is just another argument.
        return PAIRED if joint.startswith((b'"', b"'", b"\\")) else None
    return None if b"\n" in joint and b"(" not in joint else BESIDE


def _unescaped(text: bytes) -> bytes:
    for escape, meaning in _ESCAPES if b"\\" in text or b"&" in text else ():
        text = re.sub(escape, meaning, text)
    return text


def _letters(name: bytes) -> bytes:
    return name.lower().translate(None, b"_.- ")
