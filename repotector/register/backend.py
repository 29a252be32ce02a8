"""What the register asks of a database: to connect, to lock, to tell the time."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from repotector.base.errors import RepotectorError
from repotector.base.hints import Any

Row = tuple[Any, ...]

NO_LIMIT = 2**62
"""A number that both databases take, and that no count or time reaches."""

# Rows a statement. An old SQLite binds at most 999 values.
_BATCH = 100


class RegisterError(RepotectorError):
    """The register could not be read or written. That never means that it is empty."""


class DamagedError(RegisterError):
    def __init__(self, cause: str) -> None:
        super().__init__(
            f"could not check the register: it is damaged ({cause})",
            "run `repotector register --repair`, which saves what it can and keeps the old file",
        )
        self.cause = cause


class ReadOnlyError(RegisterError):
    """The register can be read but not written, for lack of permission or of disk space."""


class UnreachableError(RegisterError):
    """The team's database cannot be asked now."""

    def __init__(self, message: str, hint: str = "", *, was_silent: bool = False) -> None:
        super().__init__(message, hint)
        self.was_silent = was_silent
        """The attempt ran into its timeout, so another would be slow too."""


class Backend:
    """The base class of the register's databases.

    `with backend:` is a transaction that shuts out every other writer, and such blocks may nest.
    Statements name their values (`:path`). The backend itself fills in `:repo`, which tells this
    repository's rows from those of others in the same database.
    """

    clone = ""
    """This clone's id in the store. It is empty in a store that no other clone writes to."""
    is_shared = False
    """Whether it is a team's database."""
    is_copy = False
    """Whether it is a clone's stand-in for a team's database."""
    _depth = 0

    def run(self, statement: str, /, **values: str | int) -> list[Row]:
        raise NotImplementedError

    def write(self, statement: str, /, **values: str | int) -> None:
        """Run a statement that changes a visit. A team's store repeats it in the clone's copy."""
        self.run(statement, **values)

    def insert_all(self, table: str, rows: Sequence[Row]) -> None:
        # A copy's events are those that wait to be delivered.
        send = self.run if table == "events" else self.write
        for placeholders, values in _batches(rows):
            tuples = ", ".join(f"(:repo, {row})" for row in placeholders)
            send(f"INSERT INTO {table} VALUES {tuples}", **values)

    def delete_all(self, table: str, column: str, keys: Sequence[str]) -> None:
        for names, values in _batches([(key,) for key in keys]):
            condition = f"repo = :repo AND {column} IN ({', '.join(names)})"
            self.write(f"DELETE FROM {table} WHERE {condition}", **values)

    def connect(self, *, ignore_outage: bool = False) -> None:
        """Connect now. With `ignore_outage`, even if another process has just failed to."""

    def check(self) -> None:
        """Read the whole store, and raise DamagedError for damage that a query might miss."""

    def describe(self) -> str:
        raise NotImplementedError

    def now(self) -> int:
        """Milliseconds since 1970, by the one clock that all writers share."""
        raise NotImplementedError

    def begin(self) -> None:
        raise NotImplementedError

    def finish(self, *, keep: bool) -> None:
        raise NotImplementedError

    def close(self) -> None:
        raise NotImplementedError

    def __enter__(self) -> None:
        if not self._depth:
            self.begin()
        self._depth += 1

    def __exit__(self, failure: object, *details: object) -> None:
        self._depth -= 1
        if not self._depth:
            self.finish(keep=failure is None)


def _batches(rows: Sequence[Row]) -> Iterator[tuple[list[str], dict[str, Any]]]:
    """For each statement: the placeholders of each row, and their values."""
    for start in range(0, len(rows), _BATCH):
        named = [
            {f"v{number}_{place}": value for place, value in enumerate(row)}
            for number, row in enumerate(rows[start : start + _BATCH])
        ]
        placeholders = [", ".join(f":{name}" for name in row) for row in named]
        yield placeholders, {name: value for row in named for name, value in row.items()}
