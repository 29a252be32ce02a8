"""The compiled records, and their cache file.

Importing this is cheap, and so is opening an index whose files have not changed.
"""

import marshal
import os
import zlib
from collections.abc import Iterable, Mapping, Sequence

from repotector.base.hints import Any, NamedTuple
from repotector.base.packing import code_version, store, stored
from repotector.decisions.record import SEVERITIES, Problem, Record
from repotector.git.location import Location

_SLOTS, _PAGE = 64, 32


class ClosedOption(NamedTuple):
    """An option that is not to be proposed again."""

    record: int
    """The number of the record that closed it."""
    option: str
    why: str
    names: tuple[str, ...]
    """The package or product names in the option. Empty if the option is a whole phrase."""
    is_inferred: bool = False
    """Whether it was read out of prose, so that it may have been meant for one purpose only."""
    former: str = ""
    """The id of the superseded record that once chose it."""
    reopened_in: tuple[str, ...] = ()
    """The parts of a monorepo where a nearer record chose it."""
    upheld_by: str = ""
    """The id of a confirmed record that chose what this mere candidate turns down."""


class Index(NamedTuple):
    """The compiled records and closed options.

    Rows stay packed until they are asked for, so that a thousand records cost little more than ten.
    """

    record_pages: Sequence[bytes] = ()
    closed_option_pages: Sequence[bytes] = ()
    scopes: Sequence[tuple[str, tuple[int, ...]]] = ()
    """Pairs of a text and the live records of one scope. Every path in that scope holds the
    text."""
    triggers: Mapping[str, tuple[int, ...]] = {}
    """For each trigger word, the numbers of the closed options whose names it may begin."""
    watched: tuple[str, ...] = ()
    """The plain paths that records name. If one goes, it may have been renamed."""
    gates_reads: bool = False
    problem_rows: tuple[tuple[str, str, bool, str], ...] = ()

    def records(self, numbers: Iterable[int] | None = None) -> list[Record]:
        return list(map(Record._make, _rows(self.record_pages, numbers)))

    def rulings(self, numbers: Iterable[int] | None = None) -> list[tuple[ClosedOption, Record]]:
        """The closed options with these numbers, or all, each with the record that closed it."""
        closed_options = list(map(ClosedOption._make, _rows(self.closed_option_pages, numbers)))
        return list(
            zip(closed_options, self.records(each.record for each in closed_options), strict=True)
        )

    @property
    def problems(self) -> list[Problem]:
        return list(map(Problem._make, self.problem_rows))

    @property
    def unread(self) -> list[Problem]:
        """The files that cannot be read, or not in full, and that may hold a record that blocks."""
        return [problem for problem in self.problems if problem.words]

    def covering(self, path: str) -> list[Record]:
        """The live records whose scope holds `path`: blocking ones first, then by severity."""
        likely = [numbers for text, numbers in self.scopes if text in path]
        # The records of one entry share their scope, so the first can answer for all.
        tested = zip(likely, self.records(numbers[0] for numbers in likely), strict=True)
        found = {n for numbers, first in tested if first.applies_to(path) for n in numbers}
        return sorted(self.records(found), key=_urgency)

    def suspected(self, lines: Iterable[tuple[int, str]]) -> set[int]:
        """The numbers of the closed options that these lines may name.

        Nearly always there are none.
        """
        if not self.triggers:
            return set()
        from repotector.decisions.options.names import without_utf16_bytes, words_of

        words = set(words_of(without_utf16_bytes("\n".join(line for _, line in lines))))
        return {number for word in words for number in self.triggers.get(word, ())}


def paged(rows: Sequence[tuple[Any, ...]]) -> list[bytes]:
    """Rows in compressed pages, so that one can be read without the others."""
    pages = (rows[start : start + _PAGE] for start in range(0, len(rows), _PAGE))
    return [zlib.compress(marshal.dumps(list(map(tuple, page)))) for page in pages]


def _rows(pages: Sequence[bytes], numbers: Iterable[int] | None) -> list[Any]:
    if numbers is None:
        return [row for page in pages for row in _unpacked(page)]
    wanted = [divmod(number, _PAGE) for number in numbers]
    opened = {page: _unpacked(pages[page]) for page in {page for page, _ in wanted}}
    return [opened[page][place] for page, place in wanted]


def _unpacked(page: bytes) -> Any:
    return marshal.loads(zlib.decompress(page))


def added_lines(before: str, after: str) -> list[tuple[int, str]]:
    """The lines that only `after` has, with their numbers."""
    old_lines = set(before.split("\n"))
    return [(n, line) for n, line in enumerate(after.split("\n"), 1) if line not in old_lines]


def _urgency(record: Record) -> tuple[bool, int, int, str]:
    gravity = SEVERITIES.index(record.severity)
    return not record.gates_edits, -gravity, -len(record.base), record.id


class CachedIndex:
    """A cached index, in one of a fixed number of files.

    The file says what it was made from, so two indexes that share it only cause a miss.
    """

    def __init__(self, location: Location, name: str, stamp: object) -> None:
        number = zlib.crc32(ascii(name).encode()) % _SLOTS
        self.file = os.path.join(location.cache_dir, "records", f"index-{number:02}")
        self._owner = code_version("decisions"), stamp

    def read(self) -> tuple[Index, list[str]] | None:
        """The index, and which of its watched paths were absent."""
        kept = stored(self.file, self._owner)
        return (Index._make(kept[0]), kept[1]) if kept else None

    def touch(self) -> None:
        try:  # noqa: SIM105 - importing contextlib would cost every hook more than this saves
            os.utime(self.file)
        except OSError:
            pass

    def write(self, index: Index, absent: list[str]) -> None:
        store(self.file, self._owner, (tuple(index), absent))
