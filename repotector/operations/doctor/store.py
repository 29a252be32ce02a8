"""Whether the register answers, and whether anything waits to reach it."""

from __future__ import annotations

import os
from collections.abc import Iterator

from repotector.base.text import count
from repotector.operations.doctor.health import GREEN, RED, Health
from repotector.register.backend import UnreachableError
from repotector.register.register import register_file
from repotector.workspace.register_access import connect_now
from repotector.workspace.workspace import Workspace


def register(workspace: Workspace) -> Iterator[Health]:
    store = workspace.register
    try:
        connect_now(workspace)
        store.backend.check()
        events = count(store.events.end()[0], "event")
    except UnreachableError as error:
        waiting = len(store.copy.events.latest(1000)) if store.copy else 0
        kept = f"{count(waiting, 'event')} kept to deliver; " if waiting else ""
        yield Health("register", RED, kept + error.message, error.hint)
        return
    if store.copy:
        store.copy.backend.check()
        with store.transaction:
            store.events.extend([])  # Proves the right to write, and adds nothing.
    if store.copy or os.path.exists(register_file(workspace.repo.location)):
        yield Health("register", GREEN, f"{store.backend.describe()}, with {events}")
