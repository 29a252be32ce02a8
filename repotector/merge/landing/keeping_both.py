"""Resolves a conflict in which both sides only added something, by keeping both additions."""

from __future__ import annotations

import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from io import BytesIO
from itertools import islice, product, takewhile
from typing import NamedTuple

from repotector.git.private_objects import MARKER_SIZE
from repotector.languages.additions import Addition, are_independent

_CHANGELOG = r"(?i)(?:.*/)?(?:change(?:log|s)|history|news|release[-_]?notes|releases)"
_PROSE_EXTENSION = r"(?:\.(?:md|markdown|rst|txt|adoc))?"
_TOKEN = re.compile(rb"[\w\x80-\xff]+|\r\n|.", re.DOTALL)
_MARKERS = [character * MARKER_SIZE for character in (b"<", b"|", b"=", b">")]
_LARGEST_FILE, _MOST_TOKENS, _MOST_TRIES = 1_000_000, 2000, 16


class _Piece(NamedTuple):
    text: bytes
    is_added: bool = False


_Way = list[_Piece]
"""One way to resolve a part of the file."""


def is_changelog(path: str) -> bool:
    return re.fullmatch(_CHANGELOG + _PROSE_EXTENSION, path) is not None


def keep_both(path: str, marked: bytes) -> bytes | None:
    """The file with both sides' additions, or None if a side did more or the result is unsound.

    `marked` has each conflict in git's diff3 style, with the long markers.
    """
    if len(marked) > _LARGEST_FILE:
        return None
    sections = _sections(marked)
    ways: list[list[_Way]] = []
    for start in range(0, len(sections) - 1, len(_MARKERS)):
        agreed, ours, base, theirs = sections[start : start + len(_MARKERS)]
        if is_changelog(path):
            ways += [[_Piece(agreed)]], [] if base else [_entries_of_both(ours, theirs)]
        else:
            ways += [[_Piece(agreed)]], list(_ways(ours, base, theirs))
    for choice in islice(product(*ways, [[_Piece(sections[-1])]]), _MOST_TRIES):
        text, additions = bytearray(), []
        for piece in (piece for way in choice for piece in way):
            if piece.is_added and piece.text.strip():
                additions.append(Addition(len(text), len(text) + len(piece.text)))
            text += piece.text
        if is_changelog(path) or are_independent(path, bytes(text), additions):
            return bytes(text)
    return None


def _sections(marked: bytes) -> list[bytes]:
    """The text between markers: agreed, ours, the base's, theirs, agreed, and so on."""
    sections: list[list[bytes]] = [[]]
    for line in BytesIO(marked):
        if line.startswith(_MARKERS[(len(sections) - 1) % len(_MARKERS)]):
            sections.append([])
        else:
            sections[-1].append(line)
    return [b"".join(lines) for lines in sections]


def _entries_of_both(ours: bytes, theirs: bytes) -> _Way:
    """Both sides' changelog lines. A heading that both put above them is kept once."""
    head, one, other, tail = _apart(ours, theirs)
    if tail.text.strip():  # Alike last lines belong to each entry, as a link or a signature does.
        one = _Piece(one.text + tail.text)
    return [head, one, other, tail]


def _ways(ours: bytes, base: bytes, theirs: bytes) -> Iterator[_Way]:
    """The ways to keep both, the likeliest first. None if a side removed or changed anything."""
    tokens = _TOKEN.findall(base)
    one, other = _insertions(tokens, ours), _insertions(tokens, theirs)
    if one is None or other is None:
        return
    found: list[_Way] = []
    for join in (_one_after_the_other, lambda a, b: _one_after_the_other(b, a), _apart):
        way = []
        for place, token in enumerate([*tokens, b""]):
            if place in one or place in other:
                way += join(one.get(place, b""), other.get(place, b""))
            way.append(_Piece(token))
        if way not in found:
            found.append(way)
            yield way


def _one_after_the_other(first: bytes, second: bytes) -> _Way:
    return [_Piece(text, True) for text in dict.fromkeys((first, second)) if text]


def _apart(first: bytes, second: bytes) -> _Way:
    """The lines that both begin with, each one's own lines, and the lines that both end with."""
    one, other = first.splitlines(keepends=True), second.splitlines(keepends=True)
    head = _same_start(one, other)
    one, other = one[len(head) :], other[len(head) :]
    tail = _same_start(one[::-1], other[::-1])[::-1]
    parts = head, one[: len(one) - len(tail)], other[: len(other) - len(tail)], tail
    return [_Piece(b"".join(lines), True) for lines in parts]


def _same_start(one: list[bytes], other: list[bytes]) -> list[bytes]:
    pairs = zip(one, other, strict=False)
    return [part for part, _ in takewhile(lambda pair: pair[0] == pair[1], pairs)]


def _insertions(base: list[bytes], side: bytes) -> dict[int, bytes] | None:
    """What the side put before each of the base's tokens. None if it did more than insert."""
    tokens = _TOKEN.findall(side)
    same_start = len(_same_start(base, tokens))
    end = len(tokens) - (len(base) - same_start)
    if end >= same_start and tokens[end:] == base[same_start:]:
        return {same_start: b"".join(tokens[same_start:end])}
    if len(tokens) > _MOST_TOKENS:
        return None
    edits = SequenceMatcher(None, base, tokens, autojunk=False).get_opcodes()
    if any(kind in ("replace", "delete") for kind, *_ in edits):
        return None
    return {at: b"".join(tokens[start:end]) for kind, at, _, start, end in edits if kind != "equal"}
