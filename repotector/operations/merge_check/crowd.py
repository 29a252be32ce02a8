"""Among many worktrees, picks those that have to be looked at for one agent's collisions.

An agent with hooks publishes its footprint at the end of each turn, and only then reads the others.
So of two whose work collides, the one that finishes later is sure to see it, and neither has to
read the other's files before then.
"""

from __future__ import annotations

from repotector.git.checkouts import Checkout
from repotector.git.location import Location
from repotector.git.worktree_list import git_dirs
from repotector.merge.footprint import Footprint
from repotector.merge.footprints import Footprints
from repotector.operations.merge_check.occupants import Occupants
from repotector.workspace.workspace import Workspace

_MOST_READ_AFRESH = 8


def is_crowded(location: Location) -> bool:
    """Whether the clone has too many other worktrees to read them all at each turn's end."""
    return len(git_dirs(location)) - 1 > _MOST_READ_AFRESH


def worth_reading(
    workspace: Workspace,
    worktrees: list[Checkout],
    occupants: Occupants,
    footprints: Footprints,
    own: Footprint,
) -> list[Checkout]:
    """This worktree, those without hooks, and those whose known work meets `own`."""
    hooked = [visit for visit in occupants.visits if visit.agent_key]
    edited: dict[str, list[str]] = {visit.worktree: [] for visit in hooked}
    for claim in workspace.register.claims.edited_by(hooked):
        edited[claim.visit.worktree].append(claim.zone.name)

    def may_collide(root: str) -> bool:
        if root == workspace.root or root not in edited or any(map(own.touches, edited[root])):
            return True
        published = footprints.last_published(root)
        return own.meets(published) if published else not edited[root]

    return [each for each in worktrees if may_collide(each.location.root)]
