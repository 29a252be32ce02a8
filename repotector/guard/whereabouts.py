"""Tells an agent that it is not where it may think: in another checkout, or on another branch."""

from __future__ import annotations

import os
from collections.abc import Iterator

from repotector.base.text import one_line, show_path
from repotector.git.location import checked_out_branch
from repotector.guard.agent import Agent
from repotector.guard.event import NOTE, Notice

_BRANCH = "hook branch"
"""The topic of the flag for the branch that the agent last knew itself to be on."""


def of_write(agent: Agent, home: Agent | None) -> Iterator[Notice]:
    """The notes for a write to this worktree. `home` is the agent in its working folder."""
    if (before := _known_branch(agent)) and (now := note_branch(agent)) not in ("", before):
        text = (
            f"you are now on the branch {one_line(now, 100)}, not {one_line(before, 100)}. "
            "Your commits would go there. If you did not want that, ask the person."
        )
        yield Notice(NOTE, text)
    root = agent.workspace.root
    once = f"outside {root}"
    own = _own_worktree(agent, home) if home else root
    if own != root and not _has_made(agent):
        text = (
            f"this writes to another checkout, {show_path(root)}. Your own worktree is "
            f"{show_path(own)}. Unless you were asked to work there, use the path in your own."
        )
        yield Notice(NOTE, text, once=once)


def note_branch(agent: Agent) -> str:
    """Remember that the agent knows of the current branch, and give its name."""
    branch = checked_out_branch(agent.workspace.location) or ""
    if branch and agent.flags(_BRANCH) != {branch}:
        with agent.register.transaction:
            agent.clear_flags(_BRANCH)
            agent.set_flag(_BRANCH, branch)
    return branch


def _known_branch(agent: Agent) -> str:
    return next(iter(agent.flags(_BRANCH)), agent.ensure_visit().branch)


def _own_worktree(agent: Agent, home: Agent) -> str:
    """The worktree of its working folder, unless it has left a linked one for the main checkout."""
    location = home.workspace.location
    if agent is not home or location.git_dir != location.common_dir:
        return location.root
    if not os.path.isdir(location.linked_dir):
        return location.root
    visits = (each for each in agent.register.visits.open() if each.agent_key == agent.key)
    first = next(visits, None)
    return first.worktree if first and not first.is_stranded else location.root


def _has_made(agent: Agent) -> bool:
    from repotector.guard.makers import makers

    maker = makers(agent).get(agent.workspace.root)
    visit = maker and agent.register.visits.get(maker.visit)
    return bool(visit and agent.is_same_session(visit))
