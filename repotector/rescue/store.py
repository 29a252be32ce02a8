"""The one SQLite file that holds the saved work of all worktrees of a clone.

It is a single file because every hook call lists the state folder, and because a transaction lets
no kill or full disk leave half a copy.
"""

from __future__ import annotations

import _sqlite3 as sqlite3  # The package around it imports datetime, which hooks cannot afford.
import os
import zlib
from _blake2 import blake2b  # `hashlib` would load OpenSSL, which takes a fifth of a Python start.

from repotector.base.errors import RepotectorError
from repotector.base.hints import Any, Self
from repotector.base.text import one_line, show_path
from repotector.git.location import Location

FOLDER = "rescue"
FORMAT_VERSION = 1
LARGEST_FILE = 8_000_000

_WAIT_SECONDS = 4
_DAMAGED = "copies.damaged"
_TABLES = (
    # `blobs` holds the ids that git would give the content, once a listing has worked them out.
    "contents (digest TEXT PRIMARY KEY, blobs TEXT, size INT, stored INT, data BLOB)",
    # The columns are the fields of `Copy`.
    "copies (id TEXT PRIMARY KEY, worktree BLOB, path BLOB, digest TEXT, mode INT, base TEXT,"
    " signature TEXT, changed INT, saved INT, ended INT, fate TEXT, writer TEXT, who TEXT,"
    " earlier TEXT, is_settled INT)",
    "pins (visit TEXT, blob TEXT, digest TEXT, saved INT, PRIMARY KEY (visit, blob))",
    # When each worktree was looked at whole, each staged blob was read, and the store was pruned.
    # The mark `main:ROOT` says where the main worktree last was.
    "marks (name BLOB PRIMARY KEY, value INT)",
)


class StoreError(RepotectorError):
    """The saved work could not be read or written."""


class DamagedStoreError(StoreError):
    """The store's file is not what was written."""


class Store:
    """The store of one clone. `with store:` is a transaction, and reading never creates a file."""

    def __init__(self, location: Location) -> None:
        self.location = location
        self.folder = os.path.join(location.state_dir, FOLDER)
        self.file = os.path.join(self.folder, "copies.sqlite")
        self._connection: sqlite3.Connection | None = None
        self._has_tables = False

    def run(self, statement: str, *values: object) -> list[Any]:
        """The rows of a statement. A store that was never written has none."""
        if not self._has_tables:
            try:
                os.stat(self.file)
            except (FileNotFoundError, NotADirectoryError):
                return []
            except PermissionError:
                raise StoreError("the saved work is another user's", "run this as them") from None
            self._check_version()
        return self._execute(statement, *values) if self._has_tables else []

    def __enter__(self) -> Self:
        if not os.path.exists(self.file):
            os.makedirs(self.location.state_dir, exist_ok=True)
            os.makedirs(self.folder, mode=0o700, exist_ok=True)
            # SQLite gives its journal the permissions of this file.
            os.close(os.open(self.file, os.O_CREAT | os.O_WRONLY, 0o600))
        if not os.path.getsize(self.file):
            # So that the file shrinks when copies are dropped.
            self._execute("PRAGMA auto_vacuum = FULL")
        self._execute("BEGIN IMMEDIATE")
        try:
            self._check_version()
            if not self._has_tables:
                self._create_tables()
        except BaseException:
            self.close()
            raise
        return self

    def __exit__(self, failure: object, *details: object) -> None:
        if failure is None:
            self._execute("COMMIT")
        else:
            self.close()

    def close(self) -> None:
        """Close the file, and undo a transaction that is still open."""
        if self._connection is not None:
            self._connection.close()
        self._connection, self._has_tables = None, False

    def set_aside(self) -> None:
        """Make room for a new store. The damaged one is kept, in place of any earlier one."""
        self.close()
        os.replace(self.file, os.path.join(self.folder, _DAMAGED))

    def put(self, data: bytes) -> str:
        """Store a content unless it is here already, and return its digest."""
        digest = digest_of(data)
        if not self.run("SELECT 1 FROM contents WHERE digest = ?", digest):
            packed = zlib.compress(data, 3)
            row = digest, len(data), len(packed), packed
            self.run("INSERT INTO contents VALUES (?, '', ?, ?, ?)", *row)
            self.set_mark("added", self.mark("added") + len(packed))
        return digest

    def get(self, digest: str) -> bytes | None:
        """The content with this digest. None if it is absent or damaged."""
        for (packed,) in self.run("SELECT data FROM contents WHERE digest = ?", digest):
            try:
                data = zlib.decompressobj().decompress(packed, LARGEST_FILE + 1)
            except (zlib.error, TypeError):
                return None
            if digest_of(data) == digest:
                return data
        return None

    def mark(self, name: str) -> int:
        """The number that is kept under this name, or 0."""
        rows = self.run("SELECT value FROM marks WHERE name = ?", os.fsencode(name))
        return rows[0][0] if rows and isinstance(rows[0][0], int) else 0

    def set_mark(self, name: str, value: int) -> None:
        self.run("INSERT OR REPLACE INTO marks VALUES (?, ?)", os.fsencode(name), value)

    def _check_version(self) -> None:
        ((version,),) = self._execute("PRAGMA user_version")
        if version > FORMAT_VERSION:
            raise StoreError("a newer Repotector wrote the saved work", "upgrade Repotector")
        self._has_tables = version != 0

    def _create_tables(self) -> None:
        for table in _TABLES:
            self._execute(f"CREATE TABLE {table}")
        self._execute("CREATE INDEX by_fate ON copies (fate, worktree, path)")
        self._execute("CREATE INDEX by_digest ON copies (digest)")
        self._execute(f"PRAGMA user_version = {FORMAT_VERSION}")
        self._has_tables = True

    def _execute(self, statement: str, *values: object) -> list[Any]:
        try:
            if self._connection is None:
                self._connection = sqlite3.connect(
                    self.file, timeout=_WAIT_SECONDS, isolation_level=None
                )
                self._connection.execute("PRAGMA secure_delete = ON")
            return self._connection.execute(statement, values).fetchall()
        except (sqlite3.Error, UnicodeDecodeError) as error:
            self.close()
            raise self._explained(error) from None

    def _explained(self, error: Exception) -> StoreError:
        code = getattr(error, "sqlite_errorname", "")
        failure = f"could not use the saved work: {one_line(str(error), 80)}"
        if code.startswith("SQLITE_BUSY"):
            return StoreError("the saved work stayed locked", "try again")
        if code.startswith(("SQLITE_FULL", "SQLITE_IOERR")):
            return StoreError(failure, "free some space on its disk, and try again")
        if code.startswith(("SQLITE_READONLY", "SQLITE_CANTOPEN", "SQLITE_PERM")):
            return StoreError(failure, f"run this as the owner of {show_path(self.folder)}")
        return self.damaged()

    def damaged(self) -> DamagedStoreError:
        return DamagedStoreError(
            f"the saved work in {show_path(self.file)} is damaged",
            f"the next hook call renames it to {_DAMAGED}; `sqlite3 FILE .recover` may read it",
        )


def digest_of(data: bytes) -> str:
    return blake2b(data, digest_size=16).hexdigest()
