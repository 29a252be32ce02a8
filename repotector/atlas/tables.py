"""An atlas's rows: a stored file that never changes, and what differs from it, in memory.

Since a stored file never changes, any number of processes read it with no locks, a killed writer
leaves nothing half done, and a read-only `.git` is no obstacle.
"""

from __future__ import annotations

import os
import sqlite3
from collections.abc import Iterable
from contextlib import closing
from typing import Any

from repotector.atlas import keyed_rows
from repotector.base.errors import CorruptCacheError
from repotector.base.files import remove_quietly, scratch_name
from repotector.base.packing import pack, unpack

# A row's key is its table's letter and then a name.
FILE = "F"  # path: the fields of File
RESOLUTION = "R"  # path: its links, unresolved and external imports
IMPORTERS = "I"  # path: {importer: flags that all its imports of the path share}
CHILDREN = "C"  # folder: sorted names inside
NAMED = "N"  # file name, or `*.extension`: sorted paths
MEMO = "M"  # a resolver's function and arguments: (module, function, arguments, value)
READERS = "P"  # the key of a question: the files and memos that asked it
SUMMARY = "S"  # snapshot, checksum, census, gaps


class StoredTables:
    def __init__(self, file: str) -> None:
        self.file = file
        self.seen: dict[str, Any] = {}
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

    def __init__(
        self, stored: StoredTables | None = None, changed: dict[str, Any] | None = None
    ) -> None:
        self.stored = stored
        self.changed = changed or {}
        """None stands for a deleted row."""

    def branch(self) -> Tables:
        return Tables(self.stored, dict(self.changed))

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

    def whole_table(self, table: str) -> dict[str, Any]:
        rows = self.stored.whole_table(table) if self.stored else {}
        rows.update((key, value) for key, value in self.changed.items() if key[0] == table)
        return {key[1:]: rows[key] for key in sorted(rows) if rows[key] is not None}

    def save(self, file: str) -> None:
        """Store every row in a new file, and rest on that from now on."""
        os.makedirs(os.path.dirname(file), exist_ok=True)
        scratch = scratch_name(file)
        try:
            with closing(sqlite3.connect(scratch)) as database:
                database.executescript("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF")
                if self.stored:
                    self.stored.copy_into(database)
                rows = self.changed.items()
                keyed_rows.write_rows(database, ((k, pack(v)) for k, v in rows if v is not None))
                keyed_rows.delete_rows(database, (key for key, value in rows if value is None))
            os.replace(scratch, file)
        finally:
            remove_quietly(scratch)
        saved = StoredTables(file)
        saved.seen = (self.stored.seen if self.stored else {}) | self.changed
        self.stored, self.changed = saved, {}
