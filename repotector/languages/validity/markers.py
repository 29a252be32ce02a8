"""The conflict markers in a text, and whether the text only shows them as an example."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

_MARKER = rb"(?m)^(<{7,}+|>{7,}+)(?: ([^\n]*))?$"
_DIVIDER = rb"(?m)^(?:={7,}|\|{7,}(?: .*)?)[ \t]*\n"
# What git writes after a marker: a ref, a commit with its subject, or the words of a stash.
_GIT_LABEL = rb"(?:[^\s<>]+(?: \(.*\))?|parent of .*|Updated upstream|Stashed changes)[ \t]*"
# The blocks in which models are asked to write edits.
_EDIT_LABELS = (b"SEARCH", b"REPLACE", b"ORIGINAL", b"UPDATED")
_MOST_CONFLICTS = 50
_FENCE = rb"(?m)^[ \t]*(`{3,}|~{3,})(.*)"
_OPEN_BLOCKS = ((b"<pre", b"</pre"), (b"<code", b"</code"), (b'R"(', b')"'), (b"\n/*", b"*/"))
_HEREDOC = rb"(?<!<)<<[-~]? ?\\?['\"]?([A-Z_]\w*)"


class Conflict(NamedTuple):
    line: int
    start: int
    end: int
    sides: tuple[bytes, ...]
    """The text of each side. Empty for a marker that was left behind alone."""


def conflicts_in(source: bytes) -> list[Conflict]:
    """The first whole conflicts and stray markers. A line of `=` alone may be a heading's."""
    found: list[Conflict] = []
    for start, end, sides in _marked_spans(source):
        found.append(Conflict(source.count(b"\n", 0, start) + 1, start, end, sides))
        if len(found) == _MOST_CONFLICTS:
            break
    return found


def _marked_spans(source: bytes) -> Iterator[tuple[int, int, tuple[bytes, ...]]]:
    markers = [m for m in re.finditer(_MARKER, source) if m[2] not in _EDIT_LABELS]
    closing = None
    for marker, following in zip(markers, [*markers[1:], None], strict=False):
        if marker is closing:
            continue
        if following and following[1] == marker[1].replace(b"<", b">") != marker[1]:
            sides = re.split(_DIVIDER, source[marker.end() + 1 : following.start()])
            if len(sides) > 1:
                closing = following
                yield marker.start(), following.end() + 1, tuple(sides)
                continue
        if len(marker[1]) == 7 and re.fullmatch(_GIT_LABEL, marker[2] or b""):
            yield marker.start(), marker.end() + 1, ()


def is_quoted(source: bytes, conflict: Conflict) -> bool:
    """Whether it stands in a fenced block, a long string, a comment or a here-document."""
    before = b"\n" + source[: conflict.start]
    fence = b""
    for mark, rest in re.findall(_FENCE, before):
        if not fence:
            fence = mark
        elif mark.startswith(fence) and not rest.strip():
            fence = b""
    heredocs = list(re.finditer(_HEREDOC, before))[-1:]
    return (
        bool(fence)
        or any(before.count(quote) % 2 for quote in (b'"""', b"'''"))
        or any(
            before.rfind(opening) > before.rfind(closing) and closing in source[conflict.end :]
            for opening, closing in _OPEN_BLOCKS
        )
        or any(each[1] not in before[each.end() :] for each in heredocs)
    )


def stood_in(earlier: bytes, source: bytes, conflict: Conflict) -> bool:
    """Whether one side stood at that very place in an earlier text, as after a real merge."""
    above = source[source.rfind(b"\n", 0, max(conflict.start - 1, 0)) + 1 : conflict.start]
    below = source[conflict.end :].partition(b"\n")[0]
    return any(side.strip() and above + side + below in earlier for side in conflict.sides)
