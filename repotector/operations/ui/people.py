"""Who is inside, and where they collide."""

from __future__ import annotations

from typing import Any

from repotector.base.errors import RepotectorError
from repotector.git.location import checked_out_branch
from repotector.operations.merge_check.check import merge_matrix
from repotector.operations.register.crossings import crossings
from repotector.visits.attribution import Delta, delta_of
from repotector.visits.presence import Occupant
from repotector.workspace.register_access import in_worktree
from repotector.workspace.workspace import Workspace

_LATEST_EVENTS = 60


def about(workspace: Workspace) -> dict[str, Any]:
    return {"name": workspace.name, "branch": checked_out_branch(workspace.repo.location)}


def inside(workspace: Workspace) -> dict[str, Any]:
    found = crossings(workspace, _LATEST_EVENTS)
    return {**found.data(), "open": [at_work(workspace, each) for each in found.inside]}


def at_work(workspace: Workspace, occupant: Occupant) -> dict[str, Any]:
    """With the files that it would be credited with if it departed now."""
    visit, delta = occupant.visit, Delta()
    try:
        if visit.id:
            delta = in_worktree(workspace, visit, lambda there: delta_of(there, visit))
    except RepotectorError as error:
        delta = Delta(incomplete=(error.message,))
    work = {"touched": delta.touched, "incomplete": delta.incomplete}
    return {**occupant.data(), **work, "host": visit.host if visit.is_remote else None}


def collisions(workspace: Workspace) -> dict[str, Any]:
    return merge_matrix(workspace).data()
