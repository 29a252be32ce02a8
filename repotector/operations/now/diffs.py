"""One file's change as lines to read, without its secrets."""

from __future__ import annotations

from typing import Any

from repotector.base.secrets import redact_file
from repotector.base.text import shorten
from repotector.git.patches import PatchLine, hunks_between
from repotector.git.private_objects import PrivateObjects
from repotector.git.repository import TooLargeError
from repotector.git.snapshot import SUBMODULE, Change, Entry, Snapshot, read_blob

_LARGEST_FILE = 1_000_000
_LONGEST_LINE = 2000


def file_diff(
    objects: PrivateObjects, within: Snapshot, path: str, change: Change, most_lines: int
) -> dict[str, Any]:
    """`hunks` of `[old number, new number, text]`, or else a `note` that says why there are none.

    `within` has the new content, and has been committed among `objects`.
    """
    if any(entry and entry.mode == SUBMODULE for entry in change):
        return {"note": "It is a submodule."}
    try:
        old, new = (_content(objects, within, entry) for entry in change)
    except TooLargeError:
        return {"note": f"It is over {_LARGEST_FILE:,} bytes."}
    if b"\0" in old or b"\0" in new:
        return {"note": "It is not UTF-8 text."}
    before, after = _lines(path, old), _lines(path, new)
    if change.old and change.new:
        hunks = hunks_between(objects, change.old.oid, change.new.oid)
    else:
        removed = [PatchLine(number + 1, 0) for number in range(len(before))]
        hunks = [removed or [PatchLine(0, number + 1) for number in range(len(after))]]
    lines = [line for hunk in hunks for line in hunk]
    if not lines:
        return {"note": "Only its mode has changed." if all(change) else "It is empty."}
    shown, room = [], most_lines
    for hunk in hunks:
        if room > 0:
            texts = (after[each.new - 1] if each.new else before[each.old - 1] for each in hunk)
            rows = zip(hunk[:room], texts, strict=False)
            shown.append([[*each, shorten(text, _LONGEST_LINE)] for each, text in rows])
        room -= len(hunk)
    added, deleted = sum(not each.old for each in lines), sum(not each.new for each in lines)
    return {"hunks": shown, "added": added, "removed": deleted, "linesLeftOut": max(0, -room)}


def _content(objects: PrivateObjects, within: Snapshot, entry: Entry | None) -> bytes:
    return read_blob(objects.repo, within, entry.oid, _LARGEST_FILE) if entry else b""


def _lines(path: str, data: bytes) -> list[str]:
    """Split as git splits them, so that its numbers fit."""
    lines = redact_file(path, data.decode("utf-8", "replace")).split("\n")
    return [line.removesuffix("\r") for line in (lines if lines[-1] else lines[:-1])]
