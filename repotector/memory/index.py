"""The compiled records, and what an agent's hook asks of them.

Importing this is cheap, and so is opening an index whose files have not changed.
"""

from __future__ import annotations

import marshal
import os
import zlib
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

from repotector.base.files import read_optional, write_cache
from repotector.base.packing import code_version, pack, read_packed
from repotector.git.location import Location
from repotector.memory import disk
from repotector.memory.layout import Layout, bases_of
from repotector.memory.options.names import words_of
from repotector.memory.record import SEVERITIES, Problem, Record

if TYPE_CHECKING:
    from repotector.memory.options.reopening import Reopening

_SLOTS = 64


class Closure(NamedTuple):
    """An option that is not to be proposed again."""

    record: int
    """The number of the record that stands against it."""
    option: str
    why: str
    names: tuple[str, ...]
    """What a package or a product would be called. None for an option that is a whole phrase."""
    is_inferred: bool = False
    """Whether it was read out of prose, so that it may have been meant for one purpose only."""
    former: str = ""
    """The id of the superseded record that once chose it."""
    reopened_in: tuple[str, ...] = ()
    """The parts of a monorepo where a nearer record chose it."""


class Index(NamedTuple):
    """Rows stay packed until asked for, so that a thousand cost little more than ten."""

    record_rows: list[bytes] = []  # noqa: RUF012
    closure_rows: list[bytes] = []  # noqa: RUF012
    scopes: list[tuple[tuple[str, ...], list[int]]] = []  # noqa: RUF012
    """For each distinct scope: text that any path in it holds, and the live records with it."""
    triggers: Mapping[str, list[int]] = {}
    """The closures that a word may be the start of."""
    watched: tuple[str, ...] = ()
    """The plain paths that records name. If one goes, it may have been renamed."""
    gates_reads: bool = False
    problem_rows: tuple[tuple[str, str, bool], ...] = ()

    def record(self, number: int) -> Record:
        return Record._make(marshal.loads(self.record_rows[number]))

    def records(self) -> list[Record]:
        return list(map(self.record, range(len(self.record_rows))))

    def closures(self, numbers: Iterable[int] | None = None) -> list[Closure]:
        chosen = range(len(self.closure_rows)) if numbers is None else sorted(numbers)
        return [Closure._make(marshal.loads(self.closure_rows[number])) for number in chosen]

    @property
    def problems(self) -> list[Problem]:
        return list(map(Problem._make, self.problem_rows))

    def covering(self, path: str) -> list[Record]:
        """The live records whose scope holds `path`: those that gate it first, then the gravest."""
        found: list[Record] = []
        for needles, numbers in self.scopes:
            for needle in needles:
                if needle in path:
                    if self.record(numbers[0]).applies_to(path):
                        found += map(self.record, numbers)
                    break
        return sorted(found, key=_urgency)

    def suspected(self, lines: Iterable[tuple[int, str]]) -> set[int]:
        """The closures that are worth a closer look. Nearly always there are none."""
        words = set(words_of("\n".join(line for _, line in lines))) if self.triggers else ()
        return {number for word in words for number in self.triggers.get(word, ())}

    def reopened(self, root: str, path: str, before: str, after: str) -> list[Reopening]:
        """For an edit not yet made. Whole files are best; the replaced and the new text will do."""
        if not self.suspected(added_lines(before, after)):
            return []
        from repotector.memory.options.reopening import reopened_by_edit

        return reopened_by_edit(self, root, path, before, after)


def added_lines(before: str, after: str) -> list[tuple[int, str]]:
    old_lines = set(before.split("\n"))
    return [(n, line) for n, line in enumerate(after.split("\n"), 1) if line not in old_lines]


def _urgency(record: Record) -> tuple[bool, int, int, str]:
    gravity = SEVERITIES.index(record.severity)
    return not record.gates_edits, -gravity, -len(record.base), record.id


def index_for(location: Location, settings: Mapping[str, Any], paths: Iterable[str] = ()) -> Index:
    """The records on disk that may bear on `paths`. `settings` is the intent's `decisions`."""
    return open_index(location, disk_layout(location.root, settings), bases_of(paths))


def disk_layout(root: str, settings: Mapping[str, Any]) -> Layout:
    def read(name: str) -> bytes | None:
        file = os.path.join(root, name)
        return read_optional(file) if os.path.isfile(file) else None

    return Layout.of(settings, read)


def open_index(location: Location, layout: Layout, bases: list[str]) -> Index:
    own = disk.record_files(location.root, layout, bases)
    others = {
        worktree: files
        for worktree in disk.other_worktrees(location)
        if (files := disk.record_files(worktree[0], layout, bases, own))
    }
    if not own and not others:
        return Index()
    stamp = tuple(layout), own, others
    slot = Slot(location, f"{location.root} {_homes(own)}", stamp)
    if (kept := slot.read()) and kept[1] == disk.absent(location.root, kept[0].watched):
        return kept[0]
    from repotector.memory.loading import compile_disk

    index = compile_disk(location, layout, own, others)
    slot.write(index, disk.absent(location.root, index.watched))
    return index


def _homes(files: Iterable[str]) -> list[str]:
    return sorted({path.rpartition("/")[0] for path in files})


class Slot:
    """Where an index is kept. It says what it was made from, so a clash is only a miss."""

    def __init__(self, location: Location, name: str, stamp: object) -> None:
        number = zlib.crc32(ascii(name).encode()) % _SLOTS
        self._file = os.path.join(location.cache_dir, "records", f"index-{number:02}")
        self._owner = code_version("memory"), stamp

    def read(self) -> tuple[Index, list[str]] | None:
        """The index, and which of its watched paths were absent."""
        kept = read_packed(self._file)
        return (Index._make(kept[1]), kept[2]) if kept and kept[0] == self._owner else None

    def write(self, index: Index, absent: list[str]) -> None:
        write_cache(self._file, pack((self._owner, tuple(index), absent)))
