"""The parts of `repotector now`, each a panel of its own so that a slow one delays no other."""

from __future__ import annotations

from typing import Any

from repotector.git.checkouts import checkouts
from repotector.operations.now import collisions as trials
from repotector.operations.now.agents import place_of
from repotector.operations.now.lost import lost_lately
from repotector.operations.now.scans import recent_scans
from repotector.operations.now.waiting import roster
from repotector.operations.now.worktrees import worktrees
from repotector.operations.register.crossings import event_data
from repotector.operations.review.review import review
from repotector.workspace.workspace import Workspace

_LATEST_EVENTS = 60
_JUDGING_SECONDS, _MERGING_SECONDS, _REVIEW_REST_SECONDS = 1, 0.5, 3


def agents(workspace: Workspace) -> dict[str, Any]:
    found = roster(workspace).data()
    events = list(map(event_data, workspace.register.events.latest(_LATEST_EVENTS)))
    # A person is named only under `user`, which an export leaves out.
    for each in (*events, *found["queue"]["entries"]):
        if each.get("who") == each.get("user") or not each["visit"]:
            each["who"] = None
    return found | {"events": events}


def verdicts(workspace: Workspace) -> dict[str, Any]:
    return worktrees(workspace, recent_scans(workspace.repo), _JUDGING_SECONDS).data()


def collisions(workspace: Workspace) -> dict[str, Any]:
    return trials.collisions(workspace, recent_scans(workspace.repo), _MERGING_SECONDS).data()


def review_of(workspace: Workspace, place: str, branch: str) -> dict[str, Any]:
    """The review of one worktree or branch.

    It is costly, so it asks the page to `rest` for some seconds before the next.
    """
    roots = (each.location.root for each in checkouts(workspace.repo))
    name = next((root for root in roots if place_of(root) == place), branch or place)
    found = review(workspace, name).data()
    return {"reason": found["reason"], "sections": found["sections"], "rest": _REVIEW_REST_SECONDS}


def lost(workspace: Workspace) -> dict[str, Any]:
    return {"needs": [each.data() for each in lost_lately(workspace)]}
