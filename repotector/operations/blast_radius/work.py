"""The work that a blast radius is about: the uncommitted edits, or all that a branch has done."""

from __future__ import annotations

from typing import NamedTuple

from repotector.base.errors import RepotectorError
from repotector.base.files import is_own_path
from repotector.git.history import fork_point
from repotector.git.snapshot import Snapshot, seen_from
from repotector.languages.registry import family_of
from repotector.workspace.workspace import Workspace


class Work(NamedTuple):
    snapshot: Snapshot
    """The worktree, with the work as its changes."""
    base: str = ""
    """The branch that the work is compared with. Empty for HEAD."""


def work_since(workspace: Workspace, base: str) -> Work:
    """All that differs from where HEAD left `base`, committed or not."""
    repo = workspace.repo
    return Work(seen_from(repo, workspace.snapshot, fork_point(repo, base)), base)


def current_work(workspace: Workspace) -> Work:
    """The uncommitted edits or, with none, the branch's commits.

    Otherwise a test run that is fed from the answer would pass as soon as the work is committed.
    """
    if _has_edits(workspace.snapshot) or workspace.repo.head is None:
        return Work(workspace.snapshot)
    from repotector.git.branches import integration_branch

    configured = workspace.intent.data["integrationBranch"]
    try:
        branch = integration_branch(workspace.repo, configured)
    except RepotectorError:
        if configured:
            raise
        return Work(workspace.snapshot)
    is_on_it = branch.commit == workspace.repo.head
    return Work(workspace.snapshot) if is_on_it else work_since(workspace, branch.name)


def _has_edits(snapshot: Snapshot) -> bool:
    """Whether there are uncommitted edits.

    A new file that is not code, such as a log, does not count, so that it cannot hide the branch's
    work.
    """
    changes = snapshot.changes.items()
    return any(
        (change.old or family_of(path)) and not is_own_path(path) for path, change in changes
    )
