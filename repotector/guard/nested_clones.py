"""Refuses a command that would delete a submodule or a nested clone with a person's changes.

The files of another repository are never copied, so nothing could bring them back.
"""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator

from repotector.git.location import locate
from repotector.git.process import GitError
from repotector.git.status import Status
from repotector.guard.agent import Agent
from repotector.guard.event import Notice
from repotector.guard.owners import Owner, refusal
from repotector.rescue.files import changed_at

_OWNER = Owner("a person's, in a repository of its own, which `rescue` does not keep")
_MOST_CLONES = 10


def of_removal(agent: Agent, action: str, folders: Iterable[str]) -> Iterator[Notice]:
    """Refuse if one of these folders, or one right in it, has changes from before the visit.

    An ignored clone is as a rule a build's download, and is left out.
    """
    workspace = agent.workspace
    near = [each for folder in folders for each in (folder, *_folders_in(folder))]
    roots = [each for each in near if os.path.lexists(os.path.join(each, ".git"))]
    if not roots:
        return
    from repotector.git.paths import ignored

    entered = agent.ensure_visit().entered * 1_000_000
    lost: list[str] = []
    for root in map(os.path.realpath, roots[:_MOST_CLONES]):
        location, path = locate(root), workspace.path_of(root)
        is_another = location and location.common_dir != workspace.location.common_dir
        if location and is_another and not ignored(workspace.repo, [path]):
            try:
                changed = Status(location, None).finish()
            except GitError:
                continue
            older = (each for each in changed if changed_at(os.path.join(root, each)) < entered)
            lost += (f"{path}/{each}" for each in older)
    if lost:
        advice = "Leave that folder out of the command."
        yield refusal(agent, f"{action} would destroy", dict.fromkeys(lost, _OWNER), advice)


def _folders_in(folder: str) -> list[str]:
    if not os.access(folder, os.R_OK):
        return []
    return [entry.path for entry in os.scandir(folder) if entry.is_dir(follow_symlinks=False)]
