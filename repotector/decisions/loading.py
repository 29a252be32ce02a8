"""Reads record files, from disk or from a snapshot, and parses only content not seen before."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Mapping
from contextlib import closing
from functools import partial
from typing import Any

from repotector.base.errors import RepotectorError
from repotector.base.files import contained
from repotector.base.packing import code_version, store, stored
from repotector.decisions import disk
from repotector.decisions.compiling import compile_index, named_paths, renamed
from repotector.decisions.index import Index
from repotector.decisions.layout import CONFIRMED_FOLDER, Layout, Place
from repotector.decisions.record import ANY_WORDS, CANDIDATE, CONTRACT, FormatError, Problem, Record
from repotector.git.file_history import inherited_paths
from repotector.git.location import Location
from repotector.git.renames import later_names
from repotector.git.repository import Repository, TooLargeError
from repotector.git.snapshot import Snapshot, read_blob

_SIZE_LIMIT, _LOG_SIZE_LIMIT = 500_000, 8_000_000
_MOST_KEPT = 5000


def compile_disk(
    location: Location,
    layout: Layout,
    own: disk.Listing,
    others: Mapping[disk.Worktree, disk.Listing],
) -> Index:
    """The index of our files, and of those that other worktrees have not merged yet."""
    with closing(Repository.discover(location.root)) as repo:
        files = _ParsedFiles(repo, layout)
        records = files.from_disk(repo.root, disk.paths_in(own))
        problems = list(files.problems)
        seen = {record.id for record in records}
        for (root, head), listing in others.items():
            paths = disk.paths_in(listing)
            # What both sides started with and ours has since deleted is not news.
            news = paths - inherited_paths(repo, head, list(paths))
            branch = head.removeprefix("refs/heads/") if "/" in head else head[:12]
            for record in files.from_disk(root, news):
                if record.is_live and record.kind != CONTRACT and record.id not in seen:
                    seen.add(record.id)
                    records.append(_as_unmerged(record, branch))
        files.save()
        moves = later_names(repo, disk.absent(repo.root, named_paths(records)))
        return compile_index([renamed(record, moves) for record in records], problems)


def _as_unmerged(record: Record, branch: str) -> Record:
    return record._replace(status=CANDIDATE, branch=branch, version=f"{record.version}-unmerged")


def compile_snapshot(
    repo: Repository, snapshot: Snapshot, layout: Layout, oids: Mapping[str, str]
) -> Index:
    """The index of a snapshot's files. A link that leads nowhere has an empty blob id."""
    files = _ParsedFiles(repo, layout)
    records = [
        record
        for path, oid in sorted(oids.items())
        for record in files.records(path, partial(_read_stored, repo, snapshot, path, oid), oid)
    ]
    files.save()
    return compile_index(records, files.problems)


def following_renames(repo: Repository, index: Index) -> Index:
    """A snapshot's index, with each scope where its files are now."""
    moves = later_names(repo, disk.absent(repo.root, index.watched))
    if not moves:
        return index
    records = [renamed(record, moves) for record in index.records()]
    return compile_index(records, index.problems)


class _ParsedFiles:
    """Parsed files, kept by path and content."""

    def __init__(self, repo: Repository, layout: Layout) -> None:
        self.problems: list[Problem] = []
        self._repo = repo
        self._layout = layout
        self._file = os.path.join(repo.location.cache_dir, "records", "parsed")
        self._version = code_version("decisions")
        self._parsed: dict[Any, Any] = stored(self._file, self._version) or {}
        self._used: dict[Any, Any] = {}

    def from_disk(self, root: str, paths: Iterable[str]) -> list[Record]:
        reads = {path: partial(read_record_file, root, path) for path in sorted(paths)}
        return [record for path, read in reads.items() for record in self.records(path, read)]

    def records(self, path: str, read: Callable[[], bytes], oid: str = "") -> list[Record]:
        """The records in one file. With `oid`, content that was parsed before is not even read."""
        place = self._layout.place_of_listed(path)
        if place is None:
            return []
        try:
            data = None if oid else read()
            key = path, oid or self._repo.object_id(data or b""), tuple(place)
            self._used[key] = self._parsed.get(key) or _parsed(path, place, data or read())
        except FormatError as error:
            words = ANY_WORDS if place.subfolder == CONFIRMED_FOLDER else ""
            self.problems.append(Problem(path, str(error), True, words))
            return []
        records, problems = self._used[key]
        self.problems += map(Problem._make, problems)
        return list(map(Record._make, records))

    def save(self) -> None:
        if not self._used.keys() <= self._parsed.keys():
            older = dict(list(self._parsed.items())[-_MOST_KEPT:])
            store(self._file, self._version, older | self._used)


def _parsed(path: str, place: Place, data: bytes) -> tuple[Any, Any]:
    from repotector.decisions.readers.reading import read_records

    records, problems = read_records(path, place, data)
    return list(map(tuple, records)), list(map(tuple, problems))


def read_record_file(root: str, path: str) -> bytes:
    """A file on disk that holds records or a contract. Raises FormatError."""
    limit = _limit(path)
    try:
        with open(contained(root, path), "rb") as stream:
            data = stream.read(min(limit, os.fstat(stream.fileno()).st_size) + 1)
    except RepotectorError:
        raise FormatError("it is a link that leaves the repository") from None
    except OSError as error:
        raise FormatError(f"it cannot be read: {error.strerror}") from None
    if len(data) > limit:
        raise _too_large(path)
    return data


def _read_stored(repo: Repository, snapshot: Snapshot, path: str, oid: str) -> bytes:
    if not oid:
        raise FormatError("it is a link to no file of the repository")
    try:
        return read_blob(repo, snapshot, oid, _limit(path))
    except TooLargeError:
        raise _too_large(path) from None


def _limit(path: str) -> int:
    return _LOG_SIZE_LIMIT if path.endswith(".jsonl") else _SIZE_LIMIT


def _too_large(path: str) -> FormatError:
    return FormatError(f"it is over {_limit(path):,} bytes")
