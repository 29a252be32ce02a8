"""The register in one SQLite file, which all worktrees of a clone share.

It keeps SQLite's rollback journal. A write-ahead log needs shared memory and a writable folder,
which a container's bind mount and an agent's sandbox do not give.
"""

from __future__ import annotations

import _sqlite3 as sqlite3  # The package around it imports datetime, which hooks cannot afford.
import errno
import os
import time

from repotector.base.files import remove_quietly, scratch_name
from repotector.base.text import one_line, show_path
from repotector.register import schema
from repotector.register.backend import Backend, DamagedError, ReadOnlyError, RegisterError, Row


class SqliteBackend(Backend):
    """The backend for a clone's own file.

    Reading never creates the file, and nothing here replaces or deletes it.
    """

    def __init__(self, file: str, timeout: float) -> None:
        self._file = file
        self._timeout = timeout
        self._connection: sqlite3.Connection | None = None

    def run(self, statement: str, /, **values: str | int) -> list[Row]:
        try:
            connection = self._connection or self._open()
            if connection is None:
                return []
            return connection.execute(statement, {**values, "repo": ""}).fetchall()
        except (sqlite3.Error, OSError) as error:
            raise self._explained(error) from None
        except UnicodeDecodeError:
            # SQLite's message quoted the garbage.
            raise DamagedError("its schema cannot be read") from None

    def check(self) -> None:
        for (finding,) in self.run("PRAGMA integrity_check(1)"):
            if finding != "ok":
                raise DamagedError(one_line(finding.splitlines()[-1], 80))

    def now(self) -> int:
        return time.time_ns() // 1_000_000

    def begin(self) -> None:
        if self._connection is None and not os.path.lexists(self._file):
            self._create()
        self.run("BEGIN IMMEDIATE")

    def finish(self, *, keep: bool) -> None:
        try:
            if keep:
                self.run("COMMIT")
        finally:
            if self._connection is not None:
                self._connection.rollback()

    def describe(self) -> str:
        return f"SQLite at {show_path(self._file)}"

    def close(self) -> None:
        if self._connection is not None:
            self._connection.close()
            self._connection = None

    def _connect(self) -> None:
        self._connection = sqlite3.connect(self._file, timeout=self._timeout, isolation_level=None)

    def _open(self) -> sqlite3.Connection | None:
        try:
            os.lstat(self._file)
        except FileNotFoundError:
            return None
        if not os.path.isfile(self._file):
            raise DamagedError(f"{os.path.basename(self._file)} is not a file")
        self._connect()
        try:
            self._upgrade()
            # SQLite reads the rest of a page as zeros, and might just miss some rows.
            if os.path.getsize(self._file) % self.run("PRAGMA page_size")[0][0]:
                raise DamagedError("it was cut short")
        except RegisterError:
            self.close()
            raise
        return self._connection

    def _upgrade(self) -> None:
        """An older file that cannot be written is still read, with the newer tables empty."""
        try:
            schema.upgrade(self)
        except ReadOnlyError:
            tables = schema.missing_tables(self)
            if tables is None:
                raise
            self.run("PRAGMA temp_store = MEMORY")
            for table in tables:
                self.run(f"CREATE TEMP TABLE {table}")
            self.run("PRAGMA query_only = 1")

    def _create(self) -> None:
        """Create the file with all its tables in one atomic step.

        A file without our tables is then known to be damaged, and not merely new.
        """
        draft = SqliteBackend(scratch_name(self._file), self._timeout)
        try:
            os.makedirs(os.path.dirname(self._file), exist_ok=True)
            draft._connect()
            schema.create(draft)
            draft.close()
            _publish(draft._file, self._file)
        except (sqlite3.Error, OSError) as error:
            raise self._explained(error) from None
        finally:
            remove_quietly(draft._file)

    def _explained(self, error: sqlite3.Error | OSError) -> RegisterError:
        code = getattr(error, "sqlite_errorname", "")
        failure = f"could not use the register: {getattr(error, 'strerror', error)}"
        is_full = isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT)
        if code.startswith("SQLITE_BUSY"):
            return RegisterError("could not check the register: it stayed locked", "try again")
        if is_full or code.startswith(("SQLITE_FULL", "SQLITE_IOERR")):
            return ReadOnlyError(failure, "free some space on its disk, and try again")
        if isinstance(error, OSError) or code.startswith(("SQLITE_READONLY", "SQLITE_CANTOPEN")):
            folder = show_path(os.path.dirname(self._file))
            return ReadOnlyError(failure, f"allow writes to {folder}, and try again")
        return DamagedError(one_line(str(error), 80))


def _publish(draft: str, file: str) -> None:
    try:
        os.link(draft, file)
    except OSError:
        # Either another process was first, or this file system has no hard links.
        if not os.path.lexists(file):
            os.rename(draft, file)
