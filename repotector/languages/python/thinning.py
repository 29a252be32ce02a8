"""Empties the function bodies that a question does not need, since parsing is most of its cost."""

from __future__ import annotations

import re

from repotector.languages.model.focus import Focus
from repotector.languages.python.declaring import bears_on_declarations

_STRING = (
    rb'"""(?:[^"\\]++|\\.|"(?!""))*+"""'
    rb"|'''(?:[^'\\]++|\\.|'(?!''))*+'''"
    rb'|"(?:[^"\\\n]++|\\.)*+"'
    rb"|'(?:[^'\\\n]++|\\.)*+'"
)
_LINE = rb"(?:[^\n\"'#\\]++|" + _STRING + rb"|#[^\n]*+|\\.)*+"
_HEADER = rb"(?:async )?def [^\n]*+(?:(?<=\()(?:\n(?P=indent) [^\n]*+)*+\n(?P=indent)\)[^\n]*+)?"
_BODY = rb"(?:\n(?: *+\n)*+(?P=indent) " + _LINE + rb"(?=\n))++"
# Strings and comments are matched too, only so that a `def` inside one is passed over.
_PIECES = (
    rb"(?s)\n(?P<indent> *+)(?:" + _HEADER + rb"(?<=:)(?P<body>" + _BODY + rb")"
    rb"|(?P<class>class \w+[^:]*+))|" + _STRING + rb"|#[^\n]*+"
)
_SMALLEST = 4000


def thinned(source: bytes, focus: Focus) -> bytes:
    """The source with `pass` for each body out of focus. Every line keeps its number.

    Unusual layout can mislead this. The result then fails to parse, and the caller falls back.
    """
    if len(source) < _SMALLEST or focus.covers_everything:
        return source
    kept: list[bytes] = []
    copied = line = counted = 0
    is_in_wanted_class = False
    for piece in re.finditer(_PIECES, source):
        if piece["indent"] is None:
            continue
        line += source.count(b"\n", counted, piece.start() + 1)
        counted = piece.start() + 1
        is_wanted = focus.covers(line + 1, line + piece[0].count(b"\n"))
        is_in_wanted_class &= bool(piece["indent"])
        body = piece["body"]
        if body is None:
            is_in_wanted_class |= is_wanted
        elif not (is_wanted or is_in_wanted_class or bears_on_declarations(body)):
            first = body.lstrip(b"\n")
            indent = first[: len(first) - len(first.lstrip(b" "))]
            kept += source[copied : piece.start("body")], b"\n" * body.count(b"\n"), indent, b"pass"
            copied = piece.end()
    return b"".join((*kept, source[copied:]))
