"""Resolves the conflicts of a file in which a side only added something, by keeping both sides."""

from __future__ import annotations

import re
from io import BytesIO

from repotector.git.private_objects import MARKER_SIZE
from repotector.languages.additions import are_sound
from repotector.merge.landing.edits import same_start
from repotector.merge.landing.weaving import ways_to_weave

_CHANGELOG = r"(?i)(?:.*/)?(?:change(?:log|s)|history|news|release[-_]?notes|releases)"
_PROSE_EXTENSION = r"(?:\.(?:md|markdown|rst|txt|adoc))?"
_MARKERS = [character * MARKER_SIZE for character in (b"<", b"|", b"=", b">")]
_LARGEST_FILE, _MOST_CONFLICTS = 1_000_000, 20


def is_changelog(path: str) -> bool:
    return re.fullmatch(_CHANGELOG + _PROSE_EXTENSION, path) is not None


def keep_both(path: str, marked: bytes) -> bytes | None:
    """The file with both sides' edits, or None if they bear on each other.

    `marked` has each conflict in git's diff3 style, with the long markers.
    """
    sections = _sections(marked) if len(marked) <= _LARGEST_FILE else []
    agreed, ours, bases, theirs = (sections[part :: len(_MARKERS)] for part in range(len(_MARKERS)))
    if len(agreed) != len(theirs) + 1 or len(theirs) > _MOST_CONFLICTS:
        return None
    if is_changelog(path):
        entries = map(_entries_of_both, ours, theirs)
        return None if any(bases) else _joined(agreed, list(entries))
    ways = [list(ways_to_weave(*each)) for each in zip(ours, bases, theirs, strict=True)]
    if not all(ways):
        return None
    # Each conflict is settled by itself, while those after it still have our side.
    texts, settled = list(ours), {}
    for number, choices in enumerate(ways):
        start = len(_joined(agreed[: number + 1], texts[:number]))
        for way in choices:
            texts[number], settled[number] = way.text, way.at(start)
            if are_sound(path, _joined(agreed, texts), list(settled.values())):
                break
        else:
            return None
    return _joined(agreed, texts)


def _joined(agreed: list[bytes], resolved: list[bytes]) -> bytes:
    return b"".join(map(bytes.__add__, agreed, [*resolved, b""]))


def _sections(marked: bytes) -> list[bytes]:
    """The text between markers: agreed, ours, the base's, theirs, agreed, and so on."""
    sections: list[list[bytes]] = [[]]
    for line in BytesIO(marked):
        if line.startswith(_MARKERS[(len(sections) - 1) % len(_MARKERS)]):
            sections.append([])
        else:
            sections[-1].append(line)
    return [b"".join(lines) for lines in sections]


def _entries_of_both(ours: bytes, theirs: bytes) -> bytes:
    """Both sides' changelog lines. A heading that both put above them is kept once.

    Alike last lines belong to each entry, as a link or a signature does, unless they are blank.
    """
    one, other = ours.splitlines(keepends=True), theirs.splitlines(keepends=True)
    head = same_start(one, other)
    tail = same_start(one[head:][::-1], other[head:][::-1])
    is_blank = not b"".join(one[len(one) - tail :]).strip()
    return b"".join(one[: len(one) - tail * is_blank] + other[head:])
