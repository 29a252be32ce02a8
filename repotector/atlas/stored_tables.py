"""An atlas's file. It is written once and never changes.

So any number of processes read it with no locks, a killed writer leaves nothing half done, and a
read-only `.git` is no obstacle.
"""

from __future__ import annotations

import os
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress

from repotector.atlas import keyed_rows
from repotector.base.errors import CorruptCacheError
from repotector.base.files import remove_quietly, scratch_name
from repotector.base.hints import Any

_WRITTEN_ONCE = "PRAGMA page_size = 8192; PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF"
# Every file gets this modification time, and any later write takes it away. A row's checksum
# cannot show that a damaged key has hidden the row, and checking the whole file is too slow.
_SEAL = 1_000_000_000


class StoredTables:
    def __init__(self, file: str) -> None:
        self.file = file
        self.seen: dict[str, Any] = {}
        self._is_all_seen = False
        self._whole: dict[str, dict[str, Any]] = {}
        escaped = file.replace("%", "%25").replace("?", "%3f").replace("#", "%23")
        # The MCP server keeps these open between calls, which it serves one at a time.
        self._database = sqlite3.connect(
            f"file:{escaped}?mode=ro&immutable=1", uri=True, check_same_thread=False
        )

    @classmethod
    def write(cls, file: str, base: StoredTables | None, changed: dict[str, Any]) -> StoredTables:
        """A new file with the rows of `base` and `changed`, in which None deletes a row."""
        os.makedirs(os.path.dirname(file), exist_ok=True)
        scratch, rows = scratch_name(file), [(key, changed[key]) for key in sorted(changed)]
        try:
            with closing(sqlite3.connect(scratch)) as database:
                database.executescript(_WRITTEN_ONCE)
                if base:
                    base._database.backup(database)
                keyed_rows.write_rows(database, (row for row in rows if row[1] is not None))
                keyed_rows.delete_rows(database, (key for key, value in rows if value is None))
            os.utime(scratch, (time.time(), _SEAL))
            os.replace(scratch, file)
        finally:
            remove_quietly(scratch)
        written = cls(file)
        written._is_all_seen = base is None
        written.seen = (base.seen if base else {}) | changed
        return written

    def check_seal(self) -> None:
        """Refuses a file that something has written to, and notes that this one is in use."""
        if os.stat(self.file).st_mtime != _SEAL:
            raise CorruptCacheError("the stored atlas was written to")
        with suppress(OSError):
            os.utime(self.file, (time.time(), _SEAL))

    def load(self, keys: list[str]) -> None:
        with _noticing_damage():
            found = {} if self._is_all_seen else dict(keyed_rows.read_rows(self._database, keys))
        self.seen.update((key, found.get(key)) for key in keys)

    def whole_table(self, table: str) -> dict[str, Any]:
        if self._is_all_seen and table not in self._whole:
            self._whole[table] = {key: row for key, row in self.seen.items() if key[0] == table}
        elif table not in self._whole:
            with _noticing_damage():
                rows = dict(keyed_rows.read_range(self._database, table, chr(ord(table) + 1)))
            self._whole[table] = rows
            self.seen.update(rows)
        return self._whole[table]

    def close(self) -> None:
        self._database.close()

    def __del__(self) -> None:
        # Atlases share a file, so none of them knows when it is no longer needed.
        with suppress(AttributeError):
            self.close()


@contextmanager
def _noticing_damage() -> Iterator[None]:
    try:
        yield
    except (sqlite3.DatabaseError, TypeError, UnicodeDecodeError) as error:
        raise CorruptCacheError(f"the stored atlas is damaged: {error}") from None
