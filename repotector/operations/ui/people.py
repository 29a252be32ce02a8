"""The repository's name, and the files that each visit has touched."""

from __future__ import annotations

from typing import Any

from repotector.base.errors import RepotectorError
from repotector.git.location import checked_out_branch
from repotector.visits.attribution import Delta, delta_of
from repotector.visits.presence import Occupant
from repotector.workspace.register_access import in_worktree
from repotector.workspace.workspace import Workspace


def about(workspace: Workspace) -> dict[str, Any]:
    return {"name": workspace.name, "branch": checked_out_branch(workspace.repo.location)}


def at_work(workspace: Workspace, occupant: Occupant) -> dict[str, Any]:
    """An occupant, with the files that it would be credited with if it departed now."""
    visit, delta = occupant.visit, Delta()
    try:
        if visit.id:
            delta = in_worktree(workspace, visit, lambda there: delta_of(there, visit))
    except RepotectorError as error:
        delta = Delta(incomplete=(error.message,))
    work = {"touched": delta.touched, "incomplete": delta.incomplete}
    return {**occupant.data(), **work, "host": visit.host if visit.is_remote else None}
