"""The register of one repository."""

from __future__ import annotations

import os

from repotector.git.location import Location
from repotector.register.backend import Backend, UnreachableError
from repotector.register.claims import Claims
from repotector.register.events import EventLog
from repotector.register.marks import Marks
from repotector.register.sqlite import SqliteBackend
from repotector.register.team import clone_id, copy_file, team_url
from repotector.register.visits import Visits


class Register:
    """Any call may raise RegisterError. `with register.transaction:` makes several calls one."""

    def __init__(self, backend: Backend, location: Location, copy: Register | None = None) -> None:
        self.transaction = backend
        self.now = backend.now
        self.close = backend.close
        self.is_shared, self.is_copy = backend.is_shared, backend.is_copy
        self.copy = copy
        """Beside a team's register: this clone's own visits, and the events not yet delivered."""
        self.events = EventLog(backend)
        self.visits = Visits(backend, self.events, location)
        self.claims = Claims(backend, self.events, self.visits)
        self.marks = Marks(backend)

    def at_hand(self) -> Register:
        """This register, or its copy while it is unreachable."""
        try:
            self.transaction.reach()
        except UnreachableError:
            return self.copy or self
        return self


def register_file(location: Location) -> str:
    return os.path.join(location.state_dir, "register.db")


def open_register(location: Location, patience: float = 60) -> Register:
    """Connects at first use. `patience` is how many seconds to wait for another writer."""
    url = team_url(location)
    if not url:
        return Register(SqliteBackend(register_file(location), patience), location)
    from repotector.register.delivery import deliver
    from repotector.register.postgres import PostgresBackend

    copy = open_copy(location, patience)
    backend = PostgresBackend(url, location, patience, copy.transaction)
    shared = Register(backend, location, copy)
    backend.on_connect = lambda after_outage: deliver(shared, copy, after_outage)
    return shared


def open_copy(location: Location, patience: float) -> Register:
    backend = SqliteBackend(copy_file(location), patience)
    backend.clone, backend.is_copy = clone_id(location), True
    return Register(backend, location)
