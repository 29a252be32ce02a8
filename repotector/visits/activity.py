"""Keeps a visit alive when its holder runs a command that does not itself need a visit."""

from __future__ import annotations

from contextlib import suppress

from repotector.base.errors import RepotectorError
from repotector.workspace.workspace import Workspace

# The command's answer is out already, and its caller is waiting for the exit.
_TIMEOUT_SECONDS = 1


def note_activity(workspace: Workspace, named: str) -> None:
    """Renew the `named` visit, or the one opened here by hand. A lapsed visit is not reopened."""
    location = workspace.repo.location
    with suppress(RepotectorError):
        register = workspace.open_register(_TIMEOUT_SECONDS)
        # Mostly no renewal is due, which a team's clone can tell without connecting.
        nearest = register.copy or register
        live = nearest.visits.live()
        if named:
            meant = [visit for visit in live if visit.id == named]
        else:
            meant = [each for each in live if each.is_by_hand and each.worktree == location.root]
        if len(meant) != 1 or not meant[0].is_due_renewal(nearest.now()):
            return
        reached = register.reachable()
        reached.visits.renew(meant[0])
        if reached.is_shared:
            from repotector.visits.unpushed import post_work
            from repotector.workspace.register_access import using

            with using(workspace, reached):
                post_work(workspace, meant)
