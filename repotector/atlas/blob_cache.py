"""Results of pure functions of a blob, kept by blob id and shared by all worktrees."""

from __future__ import annotations

import os
import sqlite3
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from subprocess import Popen
from typing import Any, NamedTuple

from repotector.atlas import keyed_rows, workers
from repotector.base.errors import CorruptCacheError
from repotector.base.files import remove_quietly
from repotector.git.disk import read_checked_out
from repotector.git.repository import READ_LIMIT, Repository, TooLargeError
from repotector.git.snapshot import MissingBlobError, Snapshot, read_blob

Progress = Callable[[str, int, int], None]
"""A callback that is told what is being done, how many blobs are finished, and the total."""

_SIZE_BOUND = 500_000_000
_ROWS_A_WRITE = 1000


class Scan(NamedTuple):
    """A cached function of a blob's bytes and of one string, the variant, such as its extension.

    For a blob larger than `limit`, it is given None instead of the bytes.
    """

    name: str
    function: workers.BlobFunction
    version: str = ""
    """Changes with the function's code, if that lives outside `languages` and `atlas`."""
    limit: int = READ_LIMIT
    if_missing: Any = None
    """The result for a blob that the clone lacks. None makes that an error."""


class BlobCache:
    """The stored results of scans.

    If the cache is damaged, busy or unwritable, it only costs time.
    """

    def __init__(self, repo: Repository, folder: str, progress: Progress | None = None) -> None:
        self.computed: Counter[str] = Counter()
        """How many blobs each scan had to read."""
        self.places: dict[str, str] = {}
        """For each blob id, a path where that blob may be checked out."""
        self._repo = repo
        self.folder = folder
        self._file = os.path.join(folder, "blobs.db")
        self._progress = progress
        self._database: sqlite3.Connection | None = None
        self._known: dict[str, Any] = {}
        self._ahead: dict[str, list[Popen[bytes]]] = {}

    def expect_from(self, scan: Scan, children: list[Popen[bytes]]) -> None:
        """Note that these processes are caching the results of `scan`, so that `results` waits
        for them."""
        self._ahead[scan.name] = children

    def results(
        self, scan: Scan, snapshot: Snapshot, blobs: list[tuple[str, str]]
    ) -> Iterator[Any]:
        """The result for each blob id and variant, in order, and each as soon as it is known."""
        for child in self._ahead.pop(scan.name, ()):
            child.wait()
        keys = [f"{oid} {variant} {scan.name}{scan.version}" for oid, variant in blobs]
        known = self._known
        self._load([key for key in keys if key not in known])
        missing = {key: blob for key, blob in zip(keys, blobs, strict=True) if key not in known}
        computed = self._compute(scan, snapshot, dict(missing))
        for key in keys:
            if missing.pop(key, None):
                known[key] = next(computed)
            yield known[key]
        next(computed, None)

    def read(self, snapshot: Snapshot, oid: str, limit: int = READ_LIMIT, place: str = "") -> bytes:
        """A blob's bytes: from the checkout if it is at `place`, which is faster than from git."""
        place = "" if oid in snapshot.contents else place or self.places.get(oid, "")
        data = read_checked_out(self._repo, place, oid, limit) if place else None
        return read_blob(self._repo, snapshot, oid, limit) if data is None else data

    def _compute(
        self, scan: Scan, snapshot: Snapshot, missing: dict[str, tuple[str, str]]
    ) -> Iterator[Any]:
        if not missing:
            return
        lacking: set[str] = set()
        results = workers.run(scan.function, self._jobs(scan, snapshot, missing, lacking))
        self.computed[scan.name] += len(missing)
        rows = []
        for done, (result, key) in enumerate(zip(results, missing, strict=True), 1):
            if key not in lacking:
                rows.append((key, result))
            if len(rows) == _ROWS_A_WRITE or done == len(missing):
                self._store(rows)
                rows = []
            if self._progress:
                self._progress(scan.name, done, len(missing))
            yield scan.if_missing if key in lacking else result

    def _jobs(
        self, scan: Scan, snapshot: Snapshot, blobs: dict[str, tuple[str, str]], lacking: set[str]
    ) -> Iterator[workers.Job]:
        for key, (oid, variant) in blobs.items():
            try:
                yield self.read(snapshot, oid, scan.limit), variant
            except TooLargeError:
                yield None, variant
            except MissingBlobError:
                if scan.if_missing is None:
                    raise
                lacking.add(key)
                yield None, variant

    def _load(self, keys: list[str]) -> None:
        def load(database: sqlite3.Connection) -> None:
            if keyed_rows.has_table(database):
                self._known.update(keyed_rows.read_rows(database, keys))

        if keys:
            self._try(load)

    def _store(self, rows: list[tuple[str, Any]]) -> None:
        self._try(lambda database: keyed_rows.write_rows(database, rows))

    def trim(self, files_in_use: int) -> None:
        """Drop the older half of the rows once the cache is far larger than its repository."""

        def drop_oldest(database: sqlite3.Connection) -> None:
            rows = database.execute("SELECT count(*) FROM rows").fetchone()[0]
            if rows > 6 * files_in_use:
                oldest = "SELECT rowid FROM rows ORDER BY rowid LIMIT ?"
                with database:
                    database.execute(f"DELETE FROM rows WHERE rowid IN ({oldest})", (rows // 2,))
                database.execute("VACUUM")

        with suppress(OSError):
            if os.path.getsize(self._file) > _SIZE_BOUND:
                self._try(drop_oldest)

    def _try(self, action: Callable[[sqlite3.Connection], None]) -> None:
        try:
            if self._database is None:
                os.makedirs(os.path.dirname(self._file), exist_ok=True)
                self._database = sqlite3.connect(self._file, timeout=2)
                self._database.executescript(keyed_rows.QUICK_WRITES)
            action(self._database)
        except (sqlite3.OperationalError, OSError):
            pass
        except (sqlite3.DatabaseError, CorruptCacheError, TypeError, UnicodeDecodeError):
            self.close()
            remove_quietly(self._file)

    def close(self) -> None:
        while self._ahead:
            for child in self._ahead.popitem()[1]:
                child.kill()
                child.wait()
        if self._database is not None:
            self._database.close()
            self._database = None
