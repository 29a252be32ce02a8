"""Reads the conflict markers of a merged tree, and settles them for one side."""

from __future__ import annotations

from io import BytesIO
from typing import NamedTuple

from repotector.git.merge_tree import OURS, THEIRS, MergedTree
from repotector.git.private_objects import MARKER_SIZE, PrivateObjects
from repotector.git.repository import TooLargeError
from repotector.git.snapshot import Entry, Snapshot, diff

AGREED = 0

_OWNER_AFTER = {b"<" * MARKER_SIZE: OURS, b"=" * MARKER_SIZE: THEIRS, b">" * MARKER_SIZE: AGREED}


class Run(NamedTuple):
    """Consecutive lines that belong to one side (OURS or THEIRS) or to both (AGREED)."""

    owner: int
    lines: list[bytes]


class MarkedMerge:
    """A merged tree, with each conflicted text split at its markers."""

    def __init__(self, objects: PrivateObjects, merged: MergedTree) -> None:
        self._objects = objects
        self.merged = merged
        self.runs: dict[str, list[Run]] = {}
        """The runs of lines of each file that holds conflict markers, by path."""
        both_wrote = [clash for clash in merged.clashes if clash.has_two_texts]
        if both_wrote:
            written = diff(objects.repo, Snapshot(merged.ours), Snapshot(merged.tree))
            for path in (clash.path for clash in both_wrote if clash.path in written):
                entry = written[path].new
                if entry and len(runs := _split(self.lines_of(entry))) > 1:
                    self.runs[path] = runs

    def lines_of(self, entry: Entry) -> list[bytes]:
        """The lines of the entry's blob. The list is empty if the blob is too large to read."""
        try:
            data = self._objects.repo.read_blob(entry.oid) or b""
        except TooLargeError:
            return []
        return BytesIO(data).readlines()

    def settled(self, winner: int, parents: list[str]) -> str:
        """A commit of the merge, in which OURS or THEIRS wins every conflict."""
        edits: dict[str, Entry | None] = {}
        blobs = []
        for clash in self.merged.clashes:
            if clash.path in self.runs:
                blob = b"".join(version_of(self.runs[clash.path], winner))
                blobs.append(blob)
                oid = self._objects.repo.object_id(blob)
                edits[clash.path] = Entry(clash.stages[winner].mode, oid)
            elif clash.stages:
                edits[clash.path] = clash.stages.get(winner)
        return self._objects.commit(parents, self.merged.tree, edits, blobs)


def version_of(runs: list[Run], winner: int) -> list[bytes]:
    """The file's lines if OURS or THEIRS wins every conflict."""
    return [line for owner, lines in runs if owner in (AGREED, winner) for line in lines]


def _split(lines: list[bytes]) -> list[Run]:
    runs = [Run(AGREED, [])]
    for line in lines:
        if line[:MARKER_SIZE] in _OWNER_AFTER:
            runs.append(Run(_OWNER_AFTER[line[:MARKER_SIZE]], []))
        else:
            runs[-1].lines.append(line)
    return runs
