"""One connection to PostgreSQL. No call outlasts its deadline, and no error holds the password."""

from __future__ import annotations

import re
import threading
from collections.abc import Callable, Mapping
from typing import Any, TypeVar

import psycopg
from psycopg import errors
from psycopg.conninfo import conninfo_to_dict

from repotector.base.text import one_line
from repotector.register.backend import ReadOnlyError, RegisterError, Row, UnreachableError
from repotector.register.team import URL_SETTING, URL_VARIABLE

Answer = TypeVar("Answer")

_SHORTEST_WAIT, _LONGEST_CONNECT, _LONGEST_STATEMENT = 1, 5, 30
# The server gives up on a lock first, so that a busy one is not taken for a dead one.
_MARGIN_SECONDS = 0.5
_SETTINGS = """
    SELECT set_config('search_path', 'repotector', false),
        set_config('lock_timeout', :lock_timeout, false),
        -- A laptop that sleeps while it holds the lock must not stop the team.
        set_config('idle_in_transaction_session_timeout', '20s', false),
        -- What is acknowledged must be on disk.
        CASE current_setting('synchronous_commit')
            WHEN 'off' THEN set_config('synchronous_commit', 'on', false) END"""


class Link:
    def __init__(self, url: str, patience: float) -> None:
        given = _parsed(url)
        host = ":".join(str(given[key]) for key in ("host", "port") if key in given)
        self._address = one_line(f"{host}/{given.get('dbname', '')}", 100)
        self._worker: threading.Thread | None = None
        wait = min(patience, _LONGEST_STATEMENT)
        self._seconds = max(wait, _SHORTEST_WAIT) + _MARGIN_SECONDS
        options = {"application_name": "repotector", **given, "client_encoding": "UTF8"}

        def connect() -> psycopg.Connection[Row]:
            connection = psycopg.connect(autocommit=True, **options)
            _execute(connection, _SETTINGS, {"lock_timeout": f"{max(1, int(wait * 1000))}ms"})
            return connection

        self._connection = self._within(min(max(wait, _SHORTEST_WAIT), _LONGEST_CONNECT), connect)

    def run(self, statement: str, values: Mapping[str, str | int]) -> list[Row]:
        return self._within(self._seconds, lambda: _execute(self._connection, statement, values))

    def describe(self) -> str:
        version = self._connection.info.server_version // 10_000
        return f"PostgreSQL {version} at {self._address}"

    def close(self) -> None:
        """A connection that is still waited on cannot be freed. It goes with its thread."""
        if not (self._worker and self._worker.is_alive()):
            self._connection.close()

    def _within(self, seconds: float, call: Callable[[], Answer]) -> Answer:
        """libpq has no time limit for a name lookup, nor for a server that has gone silent."""
        answers: list[Answer] = []
        failures: list[Exception] = []

        def work() -> None:
            try:
                answers.append(call())
            except Exception as error:
                failures.append(error)

        self._worker = threading.Thread(target=work, daemon=True)
        self._worker.start()
        self._worker.join(seconds)
        if answers:
            return answers[0]
        if failures:
            raise self._explained(failures[0]) from None
        raise self._unreachable(f"no answer in {seconds:.3g} s", was_silent=True)

    def _explained(self, error: Exception) -> RegisterError:
        reason = one_line(str(error).partition("\n")[0].rpartition("failed: ")[2], 140)
        if isinstance(error, errors.LockNotAvailable):
            return RegisterError("could not tell: the team's register stayed locked", "try again")
        if isinstance(error, errors.ReadOnlySqlTransaction | errors.InsufficientPrivilege):
            return ReadOnlyError(
                f"could not tell: the team's register refused ({reason})",
                "let this role write to the schema `repotector`, or create it",
            )
        if isinstance(error, errors.OperationalError | errors.IdleInTransactionSessionTimeout):
            return self._unreachable(reason)
        return RegisterError(
            f"could not tell: the team's register failed ({reason})", "run `repotector doctor`"
        )

    def _unreachable(self, reason: str, *, was_silent: bool = False) -> UnreachableError:
        return UnreachableError(
            f"could not tell: the team's register at {self._address} is unreachable ({reason})",
            "check the server, the network and the URL, and try again",
            was_silent=was_silent,
        )


def _execute(
    connection: psycopg.Connection[Row], statement: str, values: Mapping[str, str | int]
) -> list[Row]:
    cursor = connection.execute(re.sub(r":(\w+)", r"%(\1)s", statement), values)
    return cursor.fetchall() if cursor.description else []


def _parsed(url: str) -> dict[str, Any]:
    """libpq quotes a URL that it rejects, and takes the rest of a password with @ for a host."""
    if re.fullmatch(r"postgres(ql)?://([^@/?]*@)?[^@]*", url):
        try:
            given = conninfo_to_dict(url)
            if re.fullmatch(r"[\d,]*", str(given.get("port", ""))):
                return given
        except (psycopg.Error, ValueError):
            pass
    raise UnreachableError(
        f"could not tell: {URL_VARIABLE} (or git's {URL_SETTING}) is no PostgreSQL URL",
        "write postgresql://USER:PASSWORD@HOST/DATABASE, with @ / ? % in a part percent-encoded",
    )
