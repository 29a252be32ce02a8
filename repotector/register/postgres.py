"""The register in PostgreSQL, which clones on many machines share."""

from __future__ import annotations

import time
from collections.abc import Callable
from contextlib import suppress

from repotector.base.hints import TYPE_CHECKING
from repotector.git.location import Location
from repotector.register import schema
from repotector.register.backend import Backend, RegisterError, Row, UnreachableError
from repotector.register.outage import Outage
from repotector.register.team import repository_id

if TYPE_CHECKING:
    from repotector.register.postgres_connection import Connection

# A caller with a shorter timeout, such as a hook, does not retry even after a quick failure.
_HURRIED_SECONDS = 10
# A failure stands for this long, so that an operation with many queries waits only once.
_PAUSE_SECONDS = 5
# For this long, a reading of the database's clock is carried forward, to save round trips.
_CLOCK_SECONDS = 1

# These hold for one transaction only, and are sent with each. A pooler may give the connection to
# another program between two transactions, and may give us another connection.
_SETTINGS = """
    SELECT set_config('search_path', 'repotector', true),
        set_config('lock_timeout', :lock_timeout, true),
        -- A laptop that sleeps while it holds the lock must not stop the team.
        set_config('idle_in_transaction_session_timeout', '20s', true),
        -- What is acknowledged must be on disk.
        CASE current_setting('synchronous_commit')
            WHEN 'off' THEN set_config('synchronous_commit', 'on', true) END"""
# Under the lock, each statement must see all that the last holder wrote.
_BEGIN = "BEGIN ISOLATION LEVEL READ COMMITTED"
_NOW = "SELECT CAST(EXTRACT(EPOCH FROM clock_timestamp()) * 1000 AS BIGINT)"
_LOCK = f"{_NOW} FROM pg_advisory_xact_lock(hashtext('repotector'), hashtext(:repo))"
# Stands for the repository's id in the lock that guards the schema, which all repositories share.
_SCHEMA_LOCK = ""


class PostgresBackend(Backend):
    """The backend for a team's PostgreSQL database.

    Any failure drops the connection, and with it the transaction. A later call connects again.
    """

    is_shared = True

    def __init__(self, url: str, location: Location, timeout: float, copy: Backend) -> None:
        self.clone = copy.clone
        self.on_connect: Callable[[bool], None] = lambda after_outage: None
        self._url = url
        self._location = location
        self._timeout = timeout
        self._copy = copy
        self._outage = Outage(location, url)
        self._connection: Connection | None = None
        self._repo = _SCHEMA_LOCK
        self._ignores_outage = False
        self._clock = 0
        self._clock_read_at = float("-inf")
        self._failure: UnreachableError | None = None
        self._failed_at = 0.0
        self._for_copy: list[tuple[str, dict[str, str | int]]] = []

    def run(self, statement: str, /, **values: str | int) -> list[Row]:
        connection = self._connection or self._connect()
        if not connection.is_in_transaction and not statement.startswith(_BEGIN):
            # Statements that are sent together run as one transaction.
            statement = f"{_SETTINGS}; {statement}"
        values |= {"repo": self._repo, "lock_timeout": connection.lock_timeout}
        try:
            return connection.run(statement, values)
        except BaseException as error:
            self._fail(error)
            raise

    def write(self, statement: str, /, **values: str | int) -> None:
        self.run(statement, **values)
        self._for_copy.append((statement, values))
        if not self._depth:
            self._update_copy()

    def now(self) -> int:
        if self._connection is None or time.monotonic() - self._clock_read_at > _CLOCK_SECONDS:
            self._read_clock(_NOW)
        return self._clock + int((time.monotonic() - self._clock_read_at) * 1000)

    def begin(self) -> None:
        self._read_clock(f"{_BEGIN}; {_SETTINGS}; {_LOCK}")

    def finish(self, *, keep: bool) -> None:
        if keep:
            self._require_connection()
            self.run("COMMIT")
            self._update_copy()
        elif self._connection:
            self._for_copy.clear()
            with suppress(RegisterError):
                self.run("ROLLBACK")

    def connect(self, *, ignore_outage: bool = False) -> None:
        self._ignores_outage |= ignore_outage
        if self._connection is None:
            self._connect()

    def describe(self) -> str:
        return (self._connection or self._connect()).describe()

    def close(self) -> None:
        if self._connection is not None:
            self._connection.close()
            self._connection = None
        self._for_copy.clear()
        self._copy.close()

    def _read_clock(self, statement: str) -> None:
        [(self._clock,)] = self.run(statement)
        self._clock_read_at = time.monotonic()

    def _require_connection(self) -> None:
        if self._connection is None:
            raise UnreachableError("could not tell: the team's register broke off", "try again")

    def _connect(self) -> Connection:
        if self._depth:
            self._require_connection()
        if known := self._known_failure():
            raise known
        repo = repository_id(self._location)
        if not repo:
            raise UnreachableError(
                "could not tell: the team's register needs this repository's id",
                'add "id": "A-NAME-OF-ITS-OWN" to .repotector/intent.json, and commit it'
                " (`repotector init` writes that file, if there is none)",
            )
        try:
            connection = self._connection = _new_connection(self._url, self._timeout)
            self._prepare()
        except BaseException as error:
            self._fail(error)
            raise
        self._repo = repo
        self._failure = None
        self.on_connect(self._outage.end())
        return connection

    def _known_failure(self) -> UnreachableError | None:
        if self._failure and time.monotonic() - self._failed_at < _PAUSE_SECONDS:
            return self._failure
        noted = None if self._ignores_outage else self._outage.recent()
        return noted if noted and (noted.was_silent or self._timeout < _HURRIED_SECONDS) else None

    def _prepare(self) -> None:
        self._repo = _SCHEMA_LOCK
        if self.run("SELECT to_regclass('schema_versions')")[0][0]:
            schema.upgrade(self)
            return
        with self:
            # IF NOT EXISTS would ask for the right to create it, even when it is there.
            if not self.run("SELECT to_regnamespace('repotector')")[0][0]:
                self.run("CREATE SCHEMA repotector")
            schema.create(self)

    def _fail(self, error: BaseException) -> None:
        self.close()
        if isinstance(error, UnreachableError):
            self._failure = error
            self._failed_at = time.monotonic()
            self._outage.note(error)

    def _update_copy(self) -> None:
        """Repeat the committed writes in the clone's copy. A failure there does not undo them."""
        writes, self._for_copy = self._for_copy, []
        if writes:
            with suppress(RegisterError), self._copy:
                for statement, values in writes:
                    self._copy.run(statement, **values)


def _new_connection(url: str, timeout: float) -> Connection:
    try:
        from repotector.register.postgres_connection import Connection
    except ImportError:
        raise UnreachableError(
            "could not tell: the team's register needs psycopg2, which is not installed",
            "in a clone of Repotector, run `pipx install --force '.[team]'`",
        ) from None
    return Connection(url, timeout)
