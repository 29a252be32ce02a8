"""The agents at work. It reads the register and no file of theirs, so it is quick in any crowd."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

from repotector.base.text import show_path
from repotector.git.checkouts import checkouts
from repotector.merge.sides import worktree_names
from repotector.operations.depart.ending import sweep
from repotector.operations.now.need import digest
from repotector.register.claims import Claim
from repotector.register.mailbox import address_of
from repotector.register.visits import Visit
from repotector.visits.briefing import iso_time
from repotector.visits.presence import Occupant, occupants
from repotector.workspace.register_access import connect_now
from repotector.workspace.workspace import Workspace

# An agent is silent once this share of its lease has passed: ten minutes of the usual hour.
_SILENT_SHARE = 6


class Agent(NamedTuple):
    visit: Visit
    """It is on the branch that its worktree has now. A `.psx` lease has a stand-in with no id."""
    claims: Sequence[Claim]
    edited: Sequence[Claim]
    """Its soft claims."""
    where: str
    """Its branch or, if it is detached, its folder."""
    is_elsewhere: bool
    """Whether its worktree cannot be read from here, as in another clone or a container."""
    is_silent: bool
    unread: int
    """The number of messages that wait for it."""

    @property
    def version(self) -> str:
        """It changes with whatever a person would go by to end the visit."""
        held = [claim.zone.name for claim in self.claims]
        return digest(self.visit.id, self.visit.entered, self.visit.mission, held, self.is_silent)

    def data(self) -> dict[str, Any]:
        visit = self.visit
        return {
            **Occupant(visit, list(self.claims)).data(),
            "task": task_of(visit),
            "where": self.where,
            "place": place_of(visit.worktree),
            "host": visit.host if visit.is_remote else None,
            "isElsewhere": self.is_elsewhere,
            "seen": iso_time(visit.seen) if visit.id else None,
            "isSilent": self.is_silent,
            "edited": [claim.zone.name for claim in self.edited],
            "unread": self.unread,
            "version": self.version,
        }


def agents_at_work(workspace: Workspace) -> list[Agent]:
    """The agents, in the order of their arrival so that no row moves under the pointer."""
    connect_now(workspace)
    sweep(workspace, most_read=0)
    register = workspace.register
    inside = sorted(occupants(workspace), key=lambda each: each.visit.entered)
    worktrees = checkouts(workspace.repo, lost_too=True)
    branches = {each.location.root: each.branch for each in worktrees}
    names, now, unread = worktree_names(worktrees), register.now(), register.mailbox.unread()
    edited: dict[str, list[Claim]] = defaultdict(list)
    for claim in register.claims.edited_by([each.visit for each in inside]):
        edited[claim.visit.id].append(claim)
    return [
        Agent(
            visit._replace(branch=branches.get(visit.worktree, visit.branch)),
            claims,
            edited[visit.id],
            show_path(names.get(visit.worktree, visit.branch)),
            bool(visit.id) and visit.worktree not in names,
            bool(visit.id) and now - visit.seen > visit.lease // _SILENT_SHARE,
            unread.get(address_of(visit), 0) if visit.id else 0,
        )
        for visit, claims in inside
    ]


def task_of(visit: Visit) -> str:
    return str(visit.mission["goal"]) if visit.mission else visit.purpose


def place_of(root: str) -> str:
    """The id of a worktree. Unlike its branch it never changes, and unlike its path it may be
    exported."""
    return digest(root)


def named_with(where: str, whos: Sequence[str]) -> str:
    """A branch with its agents, but for those that are named after it, as `claude@refunds` is."""
    others = [who for who in whos if "@" not in who or who.partition("@")[2] not in where]
    if not where:
        return ", ".join(others)
    return f"{where} ({', '.join(others)})" if others else where
