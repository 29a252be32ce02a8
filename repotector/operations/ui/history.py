"""What earlier visitors left, and whether the register that says so is intact."""

from __future__ import annotations

from typing import Any

from repotector.operations.journal import journal
from repotector.operations.register.crossings import verify_chain
from repotector.workspace.workspace import Workspace

_LATEST_VISITS = 200


def visits(workspace: Workspace) -> dict[str, Any]:
    return journal(workspace, _LATEST_VISITS).data()


def chain(workspace: Workspace) -> dict[str, Any]:
    return verify_chain(workspace).data()
