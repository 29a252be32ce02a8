"""One connection to PostgreSQL. No call outlasts its deadline, and no error holds the password."""

from __future__ import annotations

import math
import re
import socket
import threading
import time
from collections.abc import Mapping
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import Any

import psycopg
from psycopg import ClientCursor, errors
from psycopg.conninfo import conninfo_to_dict, make_conninfo
from psycopg.pq import TransactionStatus

from repotector.base.text import one_line
from repotector.register.backend import ReadOnlyError, RegisterError, Row, UnreachableError
from repotector.register.postgres_tls import tls_default
from repotector.register.team import URL_SETTING, URL_VARIABLE

# In seconds.
_SHORTEST_WAIT = 1
_LONGEST_CONNECT = 5
_LONGEST_STATEMENT = 30
# The server gives up on a lock first, so that a busy one is not taken for a dead one.
_MARGIN_SECONDS = 0.5
# A schema that the role may not use looks absent.
_REFUSALS = (errors.ReadOnlySqlTransaction, errors.InsufficientPrivilege, errors.InvalidSchemaName)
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
        self._deadline = math.inf
        self._closed = threading.Event()
        sock = socket.fromfd(self._connection.fileno(), socket.AF_INET, socket.SOCK_STREAM)
        threading.Thread(target=self._watch, args=(sock,), daemon=True).start()
        self.lock_timeout = f"{max(1, int(wait * 1000))}ms"

    @property
    def is_in_transaction(self) -> bool:
        return self._connection.info.transaction_status != TransactionStatus.IDLE

    def run(self, statement: str, values: Mapping[str, str | int]) -> list[Row]:
        """Run one statement, or several separated by `;`, and return the rows of the last."""
        self._deadline = deadline = time.monotonic() + self._seconds
        try:
            cursor = self._connection.execute(re.sub(r":(\w+)", r"%(\1)s", statement), values)
            while cursor.nextset():
                pass
            return cursor.fetchall() if cursor.description else []
        except (psycopg.Error, UnicodeError) as error:
            is_late = time.monotonic() > deadline and self._connection.broken
            raise (self._silence(self._seconds) if is_late else self._explained(error)) from None
        finally:
            self._deadline = math.inf

    def describe(self) -> str:
        version = self._connection.info.server_version // 10_000
        return f"PostgreSQL {version} at {self._address}"

    def close(self) -> None:
        self._closed.set()
        self._connection.close()

    def _connect(self, given: dict[str, Any], seconds: float) -> psycopg.Connection[Row]:
        """Connect within `seconds`.

        It uses a thread, because libpq's own time limit does not cover looking up the host's name.
        """
        options: dict[str, Any] = {
            "application_name": "repotector",
            "connect_timeout": _LONGEST_CONNECT + 1,
        }
        options |= {**given, **tls_default(given), "client_encoding": "UTF8"}
        outcome: SimpleQueue[psycopg.Connection[Row] | Exception] = SimpleQueue()

        def connect() -> None:
            try:
                # A client cursor can send several statements at once, and prepares none, so
                # nothing of ours stays on a connection that a pooler hands on.
                conninfo = make_conninfo("", **options)
                outcome.put(psycopg.connect(conninfo, autocommit=True, cursor_factory=ClientCursor))
            except Exception as error:
                outcome.put(error)

        threading.Thread(target=connect, daemon=True).start()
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
        with sock, suppress(OSError):
            while not self._closed.wait(_MARGIN_SECONDS):
                if time.monotonic() > self._deadline:
                    sock.shutdown(socket.SHUT_RDWR)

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
        if isinstance(error, errors.OperationalError | errors.IdleInTransactionSessionTimeout):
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
            given = conninfo_to_dict(url)
            if re.fullmatch(r"[\d,]*", str(given.get("port", ""))):
                return given
        except (psycopg.Error, ValueError):
            pass
    raise UnreachableError(
        f"could not tell: {URL_VARIABLE} (or git's {URL_SETTING}) is no PostgreSQL URL",
        "write postgresql://USER:PASSWORD@HOST/DATABASE, with @ / ? % in a part percent-encoded",
    )
