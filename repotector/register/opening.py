"""Opens a repository's register: the clone's own file, or the team's database."""

from __future__ import annotations

from repotector.git.location import Location
from repotector.register.register import Register, register_file
from repotector.register.sqlite import SqliteBackend
from repotector.register.team import clone_id, copy_file, team_url


def open_register(location: Location, timeout: float = 60) -> Register:
    """The repository's register, which connects at its first use.

    `timeout` is how many seconds to wait for another writer.
    """
    url = team_url(location)
    if not url:
        return Register(SqliteBackend(register_file(location), timeout), location)
    from repotector.register.delivery import deliver
    from repotector.register.postgres import PostgresBackend

    copy = _open_copy(location, timeout)
    backend = PostgresBackend(url, location, timeout, copy.backend)
    shared = Register(backend, location, copy)
    backend.on_connect = lambda after_outage: deliver(shared, copy, after_outage)
    return shared


def _open_copy(location: Location, timeout: float) -> Register:
    backend = SqliteBackend(copy_file(location), timeout)
    backend.clone = clone_id(location)
    backend.is_copy = True
    return Register(backend, location)
