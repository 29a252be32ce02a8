"""Tells a team's register which files a visit has changed that other clones cannot fetch yet."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress

from repotector.base.errors import RepotectorError
from repotector.git.branches import paths_beyond, remote_branches, upstream_name
from repotector.git.location import checked_out_branch
from repotector.register.visits import Visit
from repotector.register.work import Work, WorkBoard
from repotector.visits.arrival import on_its_branch
from repotector.workspace.workspace import Workspace

_MOST_PATHS = 2000


def post_work(workspace: Workspace, visits: Sequence[Visit]) -> None:
    """Post this worktree's unpushed changes for those of `visits` that work in it.

    Errors are ignored, since no other work depends on this.
    """
    register, repo = workspace.register, workspace.repo
    here = [visit for visit in visits if visit.worktree == repo.root]
    if not (here and register.is_shared):
        return
    with suppress(RepotectorError):
        work = _work(workspace, checked_out_branch(repo.location) or "")
        for visit in here:
            WorkBoard(register.backend).post(visit, work)
            on_its_branch(workspace, visit)


def _work(workspace: Workspace, branch: str) -> Work:
    repo = workspace.repo
    pushed = remote_branches(repo)
    name = branch if branch in pushed else upstream_name(repo, branch)
    # A new branch often follows the default one, which says nothing of where it will be pushed.
    if {name, "HEAD"} <= pushed.keys() and pushed[name].commit == pushed["HEAD"].commit:
        name = branch
    is_ahead = pushed and all(each.commit != repo.head for each in pushed.values())
    committed = paths_beyond(repo) if is_ahead else ()
    paths = sorted({*workspace.snapshot.changes, *committed})
    work = Work(unpushed=tuple(paths[:_MOST_PATHS]), omitted=len(paths[_MOST_PATHS:]))
    return work._replace(pushed_as=name, pushed=pushed[name].commit) if name in pushed else work
