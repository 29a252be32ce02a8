"""An atlas's rows: a stored file that never changes, and what differs from it, in memory.

Since a stored file never changes, any number of processes read it with no locks, a killed writer
leaves nothing half done, and a read-only `.git` is no obstacle.
"""

from __future__ import annotations

import os
import sqlite3
import zlib
from collections.abc import Collection, Iterable, Mapping
from contextlib import closing

from repotector.atlas import keyed_rows
from repotector.base.errors import CorruptCacheError
from repotector.base.files import remove_quietly, scratch_name
from repotector.base.hints import Any
from repotector.base.packing import pack, unpack

# A row's key is its table's letter and then a name.
FILE = "F"  # path: the fields of File
RESOLUTION = "R"  # path: its links, unresolved and external imports
IMPORTERS = "I"  # path: {importer: flags that all its imports of the path share}
CHILDREN = "C"  # folder: sorted names inside
NAMED = "N"  # file name, or `*.extension`: sorted paths
MEMO = "M"  # a resolver's function and arguments: (module, function, arguments, value)
READERS = "P"  # a bucket of questions: for each, the files and memos that asked it
SUMMARY = "S"  # snapshot, checksum, census, gaps

# Questions outnumber all other rows, so storing them singly would double the time to save.
_BUCKETS = 1024
_WRITTEN_ONCE = "PRAGMA page_size = 8192; PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF"

Readers = Mapping[str, Collection[str]]


def _bucket(question: str) -> str:
    return f"{READERS}{zlib.crc32(keyed_rows.encode_key(question)) % _BUCKETS}"


class StoredTables:
    def __init__(self, file: str) -> None:
        self.file = file
        self.seen: dict[str, Any] = {}
        self.is_all_seen = False
        self._whole: dict[str, dict[str, Any]] = {}
        escaped = file.replace("%", "%25").replace("?", "%3f").replace("#", "%23")
        # The MCP server keeps these open between calls, which it serves one at a time.
        self._database = sqlite3.connect(
            f"file:{escaped}?mode=ro&immutable=1", uri=True, check_same_thread=False
        )

    def load(self, keys: list[str]) -> None:
        try:
            found = dict(keyed_rows.read_rows(self._database, keys))
        except (sqlite3.DatabaseError, UnicodeDecodeError) as error:
            raise CorruptCacheError(f"the stored atlas is damaged: {error}") from None
        self.seen.update((key, found.get(key)) for key in keys)

    def whole_table(self, table: str) -> dict[str, Any]:
        if table not in self._whole:
            self._whole[table] = self._read_table(table)
        return self._whole[table]

    def _read_table(self, table: str) -> dict[str, Any]:
        if self.is_all_seen:
            return {key: value for key, value in self.seen.items() if key[0] == table}
        bounds = table.encode(), chr(ord(table) + 1).encode()
        try:
            query = "SELECT key, value FROM rows WHERE key >= ? AND key < ?"
            rows = self._database.execute(query, bounds)
            found = {keyed_rows.decode_key(key): unpack(value) for key, value in rows}
        except (sqlite3.DatabaseError, UnicodeDecodeError) as error:
            raise CorruptCacheError(f"the stored atlas is damaged: {error}") from None
        self.seen.update(found)
        return found

    def copy_into(self, database: sqlite3.Connection) -> None:
        self._database.backup(database)


class Tables:
    """Values are shared between atlases, so a row is replaced and never changed in place."""

    def __init__(self, stored: StoredTables | None = None) -> None:
        self.stored = stored
        self.changed: dict[str, Any] = {}
        """None stands for a deleted row."""
        self.new_readers: list[Readers] = []
        """Who asked what in each update since the stored file."""

    def branch(self) -> Tables:
        branch = Tables(self.stored)
        branch.changed, branch.new_readers = dict(self.changed), list(self.new_readers)
        return branch

    def readers(self, questions: Iterable[str]) -> set[str]:
        """One that no longer asks is still named, which only costs it a second look."""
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
        """Several times faster than the same `get`s one by one."""
        if self.stored is not None:
            seen, changed = self.stored.seen, self.changed
            self.stored.load([key for key in keys if key not in seen and key not in changed])

    def still_hold(self, rows: Mapping[str, Any]) -> bool:
        self.preload(rows)
        return all(self.get(key) == value for key, value in rows.items())

    def whole_table(self, table: str) -> dict[str, Any]:
        rows = dict(self.stored.whole_table(table)) if self.stored else {}
        rows.update((key, value) for key, value in self.changed.items() if key[0] == table)
        return {key[1:]: rows[key] for key in sorted(rows) if rows[key] is not None}

    def save(self, file: str) -> None:
        """Store every row in a new file, and rest on that from now on."""
        os.makedirs(os.path.dirname(file), exist_ok=True)
        scratch = scratch_name(file)
        self._bucket_new_readers()
        try:
            with closing(sqlite3.connect(scratch)) as database:
                database.executescript(_WRITTEN_ONCE)
                if self.stored:
                    self.stored.copy_into(database)
                rows = [(key, self.changed[key]) for key in sorted(self.changed)]
                keyed_rows.write_rows(database, ((k, pack(v)) for k, v in rows if v is not None))
                keyed_rows.delete_rows(database, (key for key, value in rows if value is None))
            os.replace(scratch, file)
        finally:
            remove_quietly(scratch)
        saved = StoredTables(file)
        saved.is_all_seen = self.stored is None
        saved.seen = (self.stored.seen if self.stored else {}) | self.changed
        self.stored, self.changed = saved, {}


class WatchedTables(Tables):
    """Reads other tables, and notes which rows it was asked for."""

    def __init__(self, tables: Tables) -> None:
        super().__init__(tables.stored)
        self.changed = tables.changed
        self.rows_read: dict[str, Any] = {}

    def get(self, key: str) -> Any:
        self.rows_read[key] = row = super().get(key)
        return row

    def whole_table(self, table: str) -> dict[str, Any]:
        self.get(SUMMARY + "checksum")
        return super().whole_table(table)
