"""Ends a soft claim once the work on its file is merged."""

from __future__ import annotations

import os

from repotector.base.errors import RepotectorError
from repotector.git.location import locate
from repotector.guard.agent import Agent
from repotector.register.claims import DELETED, Claim
from repotector.register.visits import Visit
from repotector.workspace.workspace import Workspace

# A file's time may lag the clock by a tick.
_SLACK_MILLISECONDS = 50


def is_merged(agent: Agent, claim: Claim, path: str) -> bool:
    """Whether the holder's work on `path` is merged, in which case its claim is released.

    Git is asked only if the holder's HEAD has moved since the edit.
    """
    visit = claim.visit
    location = locate(visit.worktree)
    if location is None:
        return False
    reflog = os.path.join(location.git_dir, "logs", "HEAD")
    moved = os.path.getmtime(reflog) * 1000 if os.path.exists(reflog) else float("inf")
    if moved + _SLACK_MILLISECONDS < claim.since:
        return False
    return path in agent.perform_for(visit, lambda there: release_merged(there, visit))


def release_merged(workspace: Workspace, visit: Visit) -> set[str]:
    """End the visit's soft claims on what it has committed and the integration branch now has."""
    from repotector.git.branches import integration_branch
    from repotector.git.snapshot import Snapshot, diff, entries_in
    from repotector.git.squashes import MergeStatuses

    repo, register = workspace.repo, workspace.register
    entry = register.visits.entry(visit)
    held = set(register.claims.softly_held(visit))
    if not (held and entry and repo.head) or repo.root != visit.worktree:
        return set()
    head = Snapshot(repo.head)
    first = Snapshot(Snapshot.from_plain(entry["snapshot"]).commit)
    committed = held.intersection(diff(repo, first, head)).difference(workspace.snapshot.changes)
    if not committed:
        return set()
    try:
        branch = integration_branch(repo, workspace.intent.data["integrationBranch"]).commit
    except RepotectorError:
        return set()
    status = MergeStatuses(repo, branch).of(repo.head)
    unmerged = diff(repo, Snapshot(status.squashed or status.fork), head)
    merged = committed - set(unmerged).intersection(diff(repo, Snapshot(branch), head))
    entries = entries_in(repo, head, merged)
    contents = {path: entries[path].oid if path in entries else DELETED for path in merged}
    register.claims.settle(visit, contents)
    return merged
