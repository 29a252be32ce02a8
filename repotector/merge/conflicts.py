"""Describes text conflicts by the line numbers that they have in each side's own file."""

from __future__ import annotations

import re
from bisect import bisect
from typing import NamedTuple

from repotector.base.secrets import redact_file
from repotector.base.text import decode, visible
from repotector.git.merge_tree import OURS, THEIRS, Clash
from repotector.git.snapshot import Changes
from repotector.merge.markers import AGREED, MarkedMerge, Run, version_of

_CONTEXT = 4
_MOST_TRIED = 25


class Span(NamedTuple):
    start: int
    """The number of the first line. If this side has no lines here, that of the line after the
    gap."""
    lines: list[str]
    """The lines, with credentials and invisible characters removed so that they are safe to
    show."""

    @property
    def end(self) -> int:
        return self.start + max(len(self.lines) - 1, 0)


class Hunk(NamedTuple):
    ours: Span
    theirs: Span


class Conflict(NamedTuple):
    path: str
    kind: str
    message: str
    hunks: list[Hunk]


def conflict_of(
    marked: MarkedMerge, clash: Clash, names: tuple[str, str], undo: tuple[Changes, Changes]
) -> Conflict:
    """Git's conflict in the sides' own names and line numbers.

    `undo` leads from each commit that was merged back to what that side has on disk.
    """
    message = clash.message.replace(marked.merged.ours, names[0])
    message = message.replace(marked.merged.theirs, names[1])
    runs = marked.runs.get(clash.path)
    if runs is None:
        # Git sets aside a file that is in another's way under the name `path~commit`.
        path = clash.path.removesuffix(f"~{marked.merged.ours}")
        path = path.removesuffix(f"~{marked.merged.theirs}")
        return Conflict(path, clash.kind, re.split(r" Version |; moving it", message)[0], [])
    spans = []
    for stage, changes in zip((OURS, THEIRS), undo, strict=True):
        on_disk = changes[clash.path].new if clash.path in changes else None
        file = marked.lines_of(on_disk or clash.stages[stage])
        spans.append(_spans(clash.path, runs, stage, file))
    return Conflict(clash.path, clash.kind, message, list(map(Hunk, *spans)))


def _spans(path: str, runs: list[Run], side: int, file: list[bytes]) -> list[Span]:
    """Where each conflicting hunk lies in one side's own file.

    The merged text also holds the other side's clean edits, so its line numbers have to be
    corrected.
    """
    merged = [line.rstrip() for line in version_of(runs, side)]
    shown = redact_file(path, decode(b"\n".join(merged))).split("\n")
    own = [line.rstrip() for line in file]
    places: dict[bytes, list[int]] = {}
    for number, line in enumerate(own):
        places.setdefault(line, []).append(number)
    spans, position, shift = [], 0, 0
    for owner, lines in runs:
        if owner == side:
            hunk = range(position, position + len(lines))
            shift = _shift(merged, hunk, own, places, shift)
            spans.append(Span(position + shift + 1, [visible(shown[at]) for at in hunk]))
        if owner in (AGREED, side):
            position += len(lines)
    return spans


def _shift(
    merged: list[bytes], hunk: range, own: list[bytes], places: dict[bytes, list[int]], last: int
) -> int:
    """The offset at which the hunk and its context best fit `own`. On a tie, nearest to `last`."""
    window = range(max(hunk.start - _CONTEXT, 0), min(hunk.stop + _CONTEXT, len(merged)))
    present = [at for at in hunk or window if merged[at] in places]
    if not present:
        return last
    rarest = min(present, key=lambda at: len(places[merged[at]]))
    found = places[merged[rarest]]
    middle = bisect(found, rarest + last)
    nearby = found[max(middle - _MOST_TRIED, 0) : middle + _MOST_TRIED]
    shifts = sorted((place - rarest for place in nearby), key=lambda shift: abs(shift - last))

    def fit(shift: int) -> int:
        return sum(0 <= at + shift < len(own) and own[at + shift] == merged[at] for at in window)

    return max(shifts, key=fit)
