"""What the register asks of a database: to connect, to lock, to tell the time."""

from __future__ import annotations

from typing import Any

from repotector.base.errors import RepotectorError

Row = tuple[Any, ...]


class RegisterError(RepotectorError):
    """The register could not be read or written. That never means that it is empty."""


class ReadOnlyError(RegisterError):
    """The register can be read from here, but not written."""


class Backend:
    """`with backend:` is a transaction that shuts out every other writer. They nest.

    Statements name their values (`:path`). The backend itself fills in `:repo`, which tells this
    repository's rows from those of others in the same database.
    """

    _depth = 0

    def run(self, statement: str, /, **values: str | int) -> list[Row]:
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
