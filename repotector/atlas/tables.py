"""An atlas's rows: a stored file that never changes, and what differs from it, in memory."""

from __future__ import annotations

import zlib
from collections.abc import Collection, Iterable, Mapping

from repotector.atlas.keyed_rows import encode_key
from repotector.atlas.stored_tables import StoredTables
from repotector.base.hints import Any

# A row's key is its table's letter and then a name.
FILE = "F"  # path: the fields of File
RESOLUTION = "R"  # path: its links, unresolved and external imports
IMPORTERS = "I"  # path: {importer: flags that all its imports of the path share}
CHILDREN = "C"  # folder: sorted names inside
NAMED = "N"  # file name, or `*.extension`: sorted paths
MEMO = "M"  # a resolver's function and arguments: (module, function, arguments, value)
READERS = "P"  # a bucket of questions: for each, the files and memos that asked it
SUMMARY = "S"  # snapshot, checksum, census, gaps, libraries

# Questions outnumber all other rows, so storing them singly would double the time to save.
_BUCKETS = 1024

Readers = Mapping[str, Collection[str]]


def _bucket(question: str) -> str:
    return f"{READERS}{zlib.crc32(encode_key(question)) % _BUCKETS}"


class Tables:
    """The rows of one atlas.

    Values are shared between atlases, so a row is always replaced and never changed in place.
    """

    def __init__(self, stored: StoredTables | None = None) -> None:
        self.stored = stored
        self.changed: dict[str, Any] = {}
        """The rows that differ from the stored file. None stands for a deleted row."""
        self.new_readers: list[Readers] = []
        """Who asked what in each update since the stored file."""

    def branch(self) -> Tables:
        branch = Tables(self.stored)
        branch.changed, branch.new_readers = dict(self.changed), list(self.new_readers)
        return branch

    def readers(self, questions: Iterable[str]) -> set[str]:
        """The files and memos that asked any of these questions.

        One that no longer asks is still named, which only costs it a second look.
        """
        buckets = {question: _bucket(question) for question in questions}
        self.preload(set(buckets.values()))
        return {
            reader
            for question, bucket in buckets.items()
            for readers in (self.get(bucket) or {}, *self.new_readers)
            for reader in readers.get(question, ())
        }

    def _bucket_new_readers(self) -> None:
        edited: dict[str, dict[str, tuple[str, ...]]] = {}
        for readers in self.new_readers:
            for question, askers in readers.items():
                key = _bucket(question)
                if key not in edited:
                    edited[key] = dict(self.get(key) or {})
                known = edited[key].get(question)
                edited[key][question] = tuple({*known, *askers} if known else askers)
        self.changed |= edited
        self.new_readers = []

    def get(self, key: str) -> Any:
        if key in self.changed:
            return self.changed[key]
        if self.stored is None:
            return None
        if key not in self.stored.seen:
            self.stored.load([key])
        return self.stored.seen[key]

    def preload(self, keys: Iterable[str]) -> None:
        """Read these from the stored file in one go."""
        if self.stored is not None:
            seen, changed = self.stored.seen, self.changed
            self.stored.load([key for key in keys if key not in seen and key not in changed])

    def rows(self, table: str, names: Iterable[str]) -> dict[str, Any]:
        """The row of each name, or None. Several times faster than `get` for each."""
        keys = {name: table + name for name in names}
        self.preload(keys.values())
        changed, seen = self.changed, self.stored.seen if self.stored else {}
        return {
            name: changed[key] if key in changed else seen.get(key) for name, key in keys.items()
        }

    def still_hold(self, rows: Mapping[str, Any]) -> bool:
        self.preload(rows)
        return all(self.get(key) == value for key, value in rows.items())

    def whole_table(self, table: str) -> dict[str, Any]:
        rows = dict(self.stored.whole_table(table)) if self.stored else {}
        rows.update((key, value) for key, value in self.changed.items() if key[0] == table)
        return {key[1:]: rows[key] for key in sorted(rows) if rows[key] is not None}

    def save(self, file: str) -> None:
        """Store every row in a new file, and read from that file from now on."""
        self._bucket_new_readers()
        self.stored, self.changed = StoredTables.write(file, self.stored, self.changed), {}


class WatchedTables(Tables):
    """Reads other tables, and notes which rows it was asked for."""

    def __init__(self, tables: Tables) -> None:
        super().__init__(tables.stored)
        self.changed = tables.changed
        self.rows_read: dict[str, Any] = {}

    def get(self, key: str) -> Any:
        self.rows_read[key] = row = super().get(key)
        return row

    def rows(self, table: str, names: Iterable[str]) -> dict[str, Any]:
        rows = super().rows(table, names)
        self.rows_read.update((table + name, row) for name, row in rows.items())
        return rows

    def whole_table(self, table: str) -> dict[str, Any]:
        self.get(SUMMARY + "checksum")
        return super().whole_table(table)
