"""What earlier visitors left, and whether the register that says so is intact."""

from __future__ import annotations

import time
from typing import Any

from repotector.operations.journal import journal
from repotector.operations.register.crossings import verify_chain
from repotector.visits.briefing import iso_time
from repotector.workspace.workspace import Workspace

_LATEST_VISITS = 200


def visits(workspace: Workspace) -> dict[str, Any]:
    return journal(workspace, _LATEST_VISITS).data()


def chain(workspace: Workspace) -> dict[str, Any]:
    """Whether the register's events are intact, and when that was checked.

    The time matters, since an edit to an old event is found only by reading them all again.
    """
    return {"checkedAt": iso_time(int(time.time() * 1000)), **verify_chain(workspace).data()}
