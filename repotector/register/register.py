"""The register of one repository."""

from __future__ import annotations

import os

from repotector.git.location import Location
from repotector.register.backend import Backend
from repotector.register.claims import Claims
from repotector.register.events import EventLog
from repotector.register.marks import Marks
from repotector.register.sqlite import SqliteBackend
from repotector.register.visits import Visits


class Register:
    """Any call may raise RegisterError. `with register.transaction:` makes several calls one."""

    def __init__(self, backend: Backend) -> None:
        self.transaction = backend
        self.now = backend.now
        self.close = backend.close
        self.events = EventLog(backend)
        self.visits = Visits(backend, self.events)
        self.claims = Claims(backend, self.events, self.visits)
        self.marks = Marks(backend)


def register_file(location: Location) -> str:
    return os.path.join(location.state_dir, "register.db")


def open_register(location: Location, patience: float = 60) -> Register:
    """Connects at first use. `patience` is how many seconds to wait for another writer."""
    return Register(SqliteBackend(register_file(location), patience))
