"""Refuses a command that would destroy a person's ignored `.env` file.

Git has no version of such a file, and it is never copied, so nothing could bring it back.
"""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator

from repotector.base.paths import is_env_file
from repotector.guard.agent import Agent
from repotector.guard.event import Notice
from repotector.guard.owners import Owner, refusal
from repotector.rescue.files import changed_at

_OWNER = Owner("a person's, which git ignores and `rescue` does not keep")


def of_removal(agent: Agent, action: str, paths: Iterable[str]) -> Iterator[Notice]:
    """Refuse if any of these paths is an env file that the main checkout had before the visit.

    Those in a linked worktree are as a rule copies, which go with it.
    """
    location = agent.workspace.location
    files = [path for path in paths if is_env_file(path)]
    if not files or location.git_dir != location.common_dir:
        return
    from repotector.git.paths import committable

    entered = agent.ensure_visit().entered * 1_000_000
    older = {path for path in files if _was_there(os.path.join(location.root, path), entered)}
    if lost := older - committable(agent.workspace.repo, older):
        advice = "Leave it out of the command, or add to it instead of replacing it."
        yield refusal(agent, f"{action} would destroy", dict.fromkeys(lost, _OWNER), advice)


def _was_there(file: str, moment: int) -> bool:
    return os.path.isfile(file) and not os.path.islink(file) and changed_at(file) < moment
