"""One connection to PostgreSQL. No call outlasts its deadline, and no error holds the password."""

from __future__ import annotations

import _socket as socket  # The packages around these three would cost a hook a third of a start.
import _thread
import re
import time
from _queue import Empty, SimpleQueue
from collections.abc import Mapping

import psycopg2
from psycopg2 import errors, extensions

from repotector.base.hints import Any
from repotector.base.text import one_line
from repotector.register.backend import ReadOnlyError, RegisterError, Row, UnreachableError
from repotector.register.postgres_tls import tls_default
from repotector.register.team import URL_SETTING, URL_VARIABLE

# In seconds.
_SHORTEST_WAIT = 1
_LONGEST_CONNECT = 5
_LONGEST_STATEMENT = 30
_NEVER = float("inf")
# The server gives up on a lock first, so that a busy one is not taken for a dead one.
_MARGIN_SECONDS = 0.5
# A schema that the role may not use looks absent.
_REFUSALS = (errors.ReadOnlySqlTransaction, errors.InsufficientPrivilege, errors.InvalidSchemaName)
_BREAKS = (psycopg2.OperationalError, errors.IdleInTransactionSessionTimeout)
_CHECK_SERVER = "check the server, the network and the URL, and try again"
_NO_TLS = "give the server a certificate or, on a trusted network, add ?sslmode=disable to the URL"


class Connection:
    def __init__(self, url: str, timeout: float) -> None:
        given = _parsed(url)
        host = ":".join(str(given[key]) for key in ("host", "port") if key in given)
        self._address = one_line(f"{host}/{given.get('dbname', '')}", 100)
        wait = min(timeout, _LONGEST_STATEMENT)
        self._seconds = max(wait, _SHORTEST_WAIT) + _MARGIN_SECONDS
        self._connection = self._connect(given, min(max(wait, _SHORTEST_WAIT), _LONGEST_CONNECT))
        self._deadline = _NEVER
        self._open = _thread.allocate_lock()
        """Held until the connection is closed."""
        self._open.acquire()
        sock = socket.socket(fileno=socket.dup(self._connection.fileno()))
        _thread.start_new_thread(self._watch, (sock,))
        self.lock_timeout = f"{max(1, int(wait * 1000))}ms"

    @property
    def is_in_transaction(self) -> bool:
        return self._connection.info.transaction_status != extensions.TRANSACTION_STATUS_IDLE

    def run(self, statement: str, values: Mapping[str, str | int]) -> list[Row]:
        """Run one statement, or several separated by `;`, and return the rows of the last."""
        self._deadline = deadline = time.monotonic() + self._seconds
        try:
            # The driver prepares no statement, so nothing of ours stays on a connection that a
            # pooler hands on.
            cursor = self._connection.cursor()
            cursor.execute(re.sub(r":(\w+)", r"%(\1)s", statement), values)
            return cursor.fetchall() if cursor.description else []
        except (psycopg2.Error, ValueError) as error:
            is_late = time.monotonic() > deadline and self._connection.closed
            raise (self._silence(self._seconds) if is_late else self._explained(error)) from None
        finally:
            self._deadline = _NEVER

    def describe(self) -> str:
        version = self._connection.info.server_version // 10_000
        return f"PostgreSQL {version} at {self._address}"

    def close(self) -> None:
        self._open.release()
        self._connection.close()

    def _connect(self, given: dict[str, Any], seconds: float) -> extensions.connection:
        """Connect within `seconds`.

        It uses a thread, because libpq's own time limit does not cover looking up the host's name.
        """
        options: dict[str, Any] = {
            "application_name": "repotector",
            "connect_timeout": _LONGEST_CONNECT + 1,
        }
        options |= {**given, **tls_default(given), "client_encoding": "UTF8"}
        outcome: SimpleQueue[extensions.connection | Exception] = SimpleQueue()

        def connect() -> None:
            try:
                connection = psycopg2.connect(**options)
                connection.autocommit = True
                outcome.put(connection)
            except Exception as error:
                outcome.put(error)

        _thread.start_new_thread(connect, ())
        try:
            connection = outcome.get(timeout=seconds)
        except Empty:
            raise self._silence(seconds) from None
        if isinstance(connection, Exception):
            raise self._unreachable(_reason(connection))
        return connection

    def _watch(self, sock: socket.socket) -> None:
        """Shut the socket once a statement passes its deadline.

        Otherwise libpq would wait for ever on a server that has gone silent.
        """
        try:
            while not self._open.acquire(timeout=_MARGIN_SECONDS):
                if time.monotonic() > self._deadline:
                    sock.shutdown(socket.SHUT_RDWR)
        except OSError:
            pass  # The server has hung up already.
        finally:
            sock.close()

    def _silence(self, seconds: float) -> UnreachableError:
        return self._unreachable(f"no answer in {seconds:.3g} s", was_silent=True)

    def _explained(self, error: Exception) -> RegisterError:
        reason = _reason(error)
        if isinstance(error, errors.LockNotAvailable):
            return RegisterError("could not tell: the team's register stayed locked", "try again")
        if isinstance(error, _REFUSALS):
            return ReadOnlyError(
                f"could not tell: the team's register refused ({reason})",
                "let this role write to the schema `repotector`, or create it",
            )
        if isinstance(error, _BREAKS) or self._connection.closed:
            return self._unreachable(reason)
        return RegisterError(
            f"could not tell: the team's register failed ({reason})", "run `repotector doctor`"
        )

    def _unreachable(self, reason: str, *, was_silent: bool = False) -> UnreachableError:
        return UnreachableError(
            f"could not tell: the team's register at {self._address} is unreachable ({reason})",
            _NO_TLS if "SSL was required" in reason else _CHECK_SERVER,
            was_silent=was_silent,
        )


def _reason(error: Exception) -> str:
    return one_line(str(error).partition("\n")[0].rpartition("failed: ")[2], 140)


def _parsed(url: str) -> dict[str, Any]:
    """The connection settings in a URL.

    A malformed URL gets an error of our own, because libpq's would quote it, or take the rest of a
    password with an @ in it for the host.
    """
    if re.fullmatch(r"postgres(ql)?://([^@/?]*@)?[^@]*", url):
        try:
            given = extensions.parse_dsn(url)
            if re.fullmatch(r"[\d,]*", str(given.get("port", ""))):
                return given
        except (psycopg2.Error, ValueError):
            pass
    raise UnreachableError(
        f"could not tell: {URL_VARIABLE} (or git's {URL_SETTING}) is no PostgreSQL URL",
        "write postgresql://USER:PASSWORD@HOST/DATABASE, with @ / ? % in a part percent-encoded",
    )
