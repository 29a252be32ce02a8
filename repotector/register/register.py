"""The register of one repository."""

from __future__ import annotations

import os

from repotector.git.location import Location
from repotector.register.backend import Backend, UnreachableError
from repotector.register.claims import Claims
from repotector.register.events import EventLog
from repotector.register.flags import Marks
from repotector.register.sqlite import SqliteBackend
from repotector.register.team import clone_id, copy_file, team_url
from repotector.register.visits import Visits


class Register:
    """Any call may raise RegisterError. `with register.transaction:` makes several calls one."""

    def __init__(self, backend: Backend, location: Location, copy: Register | None = None) -> None:
        self.backend = backend
        self.transaction = backend
        self.now = backend.now
        self.close = backend.close
        self.is_shared = backend.is_shared
        self.is_copy = backend.is_copy
        self.copy = copy
        """Beside a team's register: this clone's own visits, and the events not yet delivered."""
        self.events = EventLog(backend)
        self.visits = Visits(backend, self.events, location)
        self.claims = Claims(backend, self.events, self.visits)
        self.marks = Marks(backend)

    def reachable(self) -> Register:
        """This register, or its copy while it is unreachable."""
        try:
            self.backend.connect()
        except UnreachableError:
            return self.copy or self
        return self


def register_file(location: Location) -> str:
    return os.path.join(location.state_dir, "register.db")


def open_register(location: Location, timeout: float = 60) -> Register:
    """Connects at first use. `timeout` is how many seconds to wait for another writer."""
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
