"""Reads record files, from disk or from a snapshot, and parses only content not seen before."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Mapping
from contextlib import closing
from functools import partial
from typing import Any

from repotector.base.errors import RepotectorError
from repotector.base.files import contained, write_cache
from repotector.base.packing import code_version, pack, read_packed
from repotector.git.file_history import inherited_paths
from repotector.git.location import Location
from repotector.git.renames import later_names
from repotector.git.repository import Repository, TooLargeError
from repotector.git.snapshot import Snapshot, read_blob
from repotector.memory import disk
from repotector.memory.compiling import compile_index, named_paths, renamed
from repotector.memory.index import Index
from repotector.memory.layout import Layout, Place
from repotector.memory.record import CANDIDATE, CONTRACT, LEMA, Problem, Record

_SIZE_LIMIT, _LOG_SIZE_LIMIT = 500_000, 8_000_000
_MOST_KEPT = 5000


def compile_disk(
    location: Location,
    layout: Layout,
    own: disk.Listing,
    others: Mapping[tuple[str, str], disk.Listing],
) -> Index:
    with closing(Repository.discover(location.root)) as repo:
        shelf = _Shelf(repo, layout)
        records = shelf.from_disk(repo.root, disk.paths_in(own))
        problems = list(shelf.problems)
        seen = {record.id for record in records}
        for (root, head), listing in others.items():
            paths = disk.paths_in(listing)
            # What both sides started with and ours has since deleted is not news.
            news = paths - inherited_paths(repo, head, list(paths))
            branch = head.removeprefix("refs/heads/") if "/" in head else head[:12]
            for record in shelf.from_disk(root, news):
                if record.is_live and record.kind != CONTRACT and record.id not in seen:
                    seen.add(record.id)
                    version = f"{record.version}-unmerged"
                    records.append(
                        record._replace(status=CANDIDATE, branch=branch, version=version)
                    )
        shelf.save()
        moves = later_names(repo, disk.absent(repo.root, named_paths(records)))
        return compile_index([renamed(record, moves) for record in records], problems)


def compile_snapshot(
    repo: Repository, snapshot: Snapshot, layout: Layout, oids: Mapping[str, str]
) -> Index:
    shelf = _Shelf(repo, layout)
    records = [
        record
        for path, oid in sorted(oids.items())
        for record in shelf.parse(path, oid, partial(read_blob, repo, snapshot, oid))
    ]
    shelf.save()
    return compile_index(records, shelf.problems)


def following_renames(repo: Repository, index: Index) -> Index:
    """A snapshot's index, with each scope where its files are now."""
    moves = later_names(repo, disk.absent(repo.root, index.watched))
    if not moves:
        return index
    records = [renamed(record, moves) for record in index.records()]
    return compile_index(records, index.problems)


class _Shelf:
    """Parsed files, kept by path and content."""

    def __init__(self, repo: Repository, layout: Layout) -> None:
        self.problems: list[Problem] = []
        self._repo = repo
        self._layout = layout
        self._file = os.path.join(repo.location.cache_dir, "records", "parsed")
        self._version = code_version("memory")
        kept = read_packed(self._file)
        self._parsed: dict[Any, Any] = kept[1] if kept and kept[0] == self._version else {}
        self._used: dict[Any, Any] = {}

    def from_disk(self, root: str, paths: Iterable[str]) -> list[Record]:
        records = []
        for path in sorted(paths):
            try:
                if place := self._layout.place_of(path):
                    data = _read(contained(root, path), _limit(place))
                    read = partial(_within, data)
                    records += self.parse(path, self._repo.object_id(data), read)
            except RepotectorError:
                self.problems.append(Problem(path, "it is a link that leaves the repository", True))
            except OSError as error:
                self.problems.append(Problem(path, f"it cannot be read: {error.strerror}", True))
        return records

    def parse(self, path: str, oid: str, read: Callable[[int], bytes]) -> list[Record]:
        place = self._layout.place_of(path)
        if place is None:
            return []
        key = path, oid, tuple(place)
        self._used[key] = self._parsed.get(key) or _parsed(path, place, read)
        records, problems = self._used[key]
        self.problems += map(Problem._make, problems)
        return list(map(Record._make, records))

    def save(self) -> None:
        if not self._used.keys() <= self._parsed.keys():
            older = dict(list(self._parsed.items())[-_MOST_KEPT:])
            write_cache(self._file, pack((self._version, older | self._used)))


def _parsed(path: str, place: Place, read: Callable[[int], bytes]) -> tuple[Any, Any]:
    from repotector.memory.readers.reading import read_records

    try:
        records, problems = read_records(path, place, read(_limit(place)))
    except TooLargeError:
        records, problems = [], [Problem(path, f"it is over {_limit(place):,} bytes", True)]
    return list(map(tuple, records)), list(map(tuple, problems))


def _limit(place: Place) -> int:
    return _LOG_SIZE_LIMIT if place.format == LEMA else _SIZE_LIMIT


def _read(file: str, limit: int) -> bytes:
    with open(file, "rb") as stream:
        return stream.read(min(limit, os.fstat(stream.fileno()).st_size) + 1)


def _within(data: bytes, limit: int) -> bytes:
    if len(data) > limit:
        raise TooLargeError
    return data
