"""The register of one repository."""

from __future__ import annotations

import os

from repotector.base.hints import TYPE_CHECKING
from repotector.git.location import Location
from repotector.register.backend import Backend, UnreachableError
from repotector.register.claims import Claims
from repotector.register.events import EventLog
from repotector.register.flags import Flags
from repotector.register.mailbox import Mailbox
from repotector.register.visits import Visits

if TYPE_CHECKING:
    from repotector.register.landers import Landers
    from repotector.register.queue import Queue


class Register:
    """The visits, claims, flags, messages, landing queue and events of one repository.

    Any call may raise RegisterError. `with register.transaction:` makes several calls atomic.
    """

    def __init__(self, backend: Backend, location: Location, copy: Register | None = None) -> None:
        self.backend = backend
        self.transaction = backend
        self.now = backend.now
        self.close = backend.close
        self.is_shared = backend.is_shared
        self.is_copy = backend.is_copy
        self.copy = copy
        """The local stand-in for a team's register, with this clone's visits and undelivered
        events."""
        self.events = EventLog(backend)
        self.visits = Visits(backend, self.events, location)
        self.claims = Claims(backend, self.events, self.visits)
        self.flags = Flags(backend)
        self.mailbox = Mailbox(backend, location)

    @property
    def queue(self) -> Queue:
        from repotector.register.queue import Queue  # Hooks never need it.

        return Queue(self.backend, self.events)

    @property
    def landers(self) -> Landers:
        from repotector.register.landers import Landers

        return Landers(self.backend)

    def reachable(self) -> Register:
        """This register, or its copy while it is unreachable."""
        try:
            self.backend.connect()
        except UnreachableError:
            return self.copy or self
        return self


def register_file(location: Location) -> str:
    return os.path.join(location.state_dir, "register.db")
