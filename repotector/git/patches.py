"""Which lines differ between two blobs, by their numbers alone.

The text is left to the caller, who must redact a whole file before quoting any of it.
"""

from __future__ import annotations

import re
from typing import NamedTuple

from repotector.git.private_objects import PrivateObjects

_HUNK = re.compile(rb"@@ -(\d+)(?:,\d+)? \+(\d+)")


class PatchLine(NamedTuple):
    """Each is a line's number, or 0 on the side that lacks the line."""

    old: int
    new: int


def hunks_between(objects: PrivateObjects, old: str, new: str) -> list[list[PatchLine]]:
    """Each run of changed lines, with three lines around it."""
    options = ("--text", "--no-color", "--no-ext-diff", "--no-textconv", "--unified=3")
    hunks: list[list[PatchLine]] = []
    for line in objects.start("diff", *options, old, new).finish().split(b"\n"):
        if start := _HUNK.match(line):
            before, after = map(int, start.groups())
            hunks.append([])
        elif hunks and line[:1] in (b" ", b"-", b"+"):
            is_old, is_new = line[:1] != b"+", line[:1] != b"-"
            hunks[-1].append(PatchLine(before * is_old, after * is_new))
            before, after = before + is_old, after + is_new
    return hunks
