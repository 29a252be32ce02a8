"""Decides when the hooks save uncommitted work, and in which worktrees."""

from __future__ import annotations

import os
import re
import time
from collections.abc import Iterator

from repotector.git.location import Location
from repotector.git.process import GitError
from repotector.git.worktree_list import other_worktrees
from repotector.guard.agent import Agent
from repotector.rescue.saving import Look, end_deleted_worktrees

# Words in a command, or in a script that it runs, by which it can reach any worktree.
_FAR_REACHING = (
    r"worktree|rmtree|rimraf|\.\.[/\\]|\bcd \.\.|\bgit -C|\bgit clean|\brm -\w*[rR][^\n]*[$*`]"
    r'|\bcd "?\$[^\0]{0,200}\bgit (?:reset|checkout|restore|stash)'
)
_LONGEST_SCRIPT, _MOST_WORDS = 64_000, 40
# Other worktrees are looked at in turn, as far as their indexes fit in this many bytes. That is
# about a thousand files, and each worktree counts as a third of it for starting git.
_SPARE_BYTES = 100_000
_OVERDUE_SECONDS = 60
_AT_ONCE = 8


def save_here(agent: Agent) -> None:
    agent.uncommitted()


def save_all(agent: Agent) -> None:
    """Save the agent's worktree, and the others whose turn it is."""
    save_here(agent)
    save_others(agent, _in_turn(agent))


def save_others(agent: Agent, others: list[Location]) -> None:
    """Save these worktrees, several at a time. One that git cannot read is passed over."""
    for first in range(0, len(others), _AT_ONCE):
        looks = []
        for other in filter(_is_whole, others[first : first + _AT_ONCE]):
            try:  # noqa: SIM105 (hooks cannot afford contextlib)
                looks.append(Look(other))
            except GitError:
                pass
        for look in looks:
            try:  # noqa: SIM105
                look.save(agent.saved_work)
            except GitError:
                pass
    end_deleted_worktrees(agent.saved_work)


def at_risk(agent: Agent) -> tuple[list[Location], list[Location]]:
    """The other worktrees to save before a command: those that it may well reach, and some more.

    To look at all of them before each command would multiply its cost by their number. Their own
    agents' hooks save them too, so only a person's latest edits there depend on this choice.
    """
    others = list(other_worktrees(agent.workspace.location))
    if not others:
        return [], []
    text = "\n".join([agent.event.command, *_scripts(agent)])
    # An agent in `.claude/worktrees/a` spells out its own folder all the time.
    is_far_reaching = re.search(_FAR_REACHING, text.replace(agent.workspace.root, ""))
    words = set(re.findall(r"[\w.-]+", text))
    reached = [
        other
        for other in others
        if is_far_reaching or not words.isdisjoint(_names(other.root, agent.workspace.root))
    ]
    return reached, [other for other in _in_turn(agent) if other not in reached]


def _names(root: str, here: str) -> list[str]:
    """The names by which a command means this worktree, or a folder that holds it and not ours."""
    return list(set(root.split(os.sep)).difference(here.split(os.sep))) or [os.path.basename(root)]


def _scripts(agent: Agent) -> Iterator[str]:
    """The start of each file that the command names, or that its task runner reads."""
    words = re.findall(r"[^\s\"';&|()<>\0]+", agent.event.command[:_LONGEST_SCRIPT])[:_MOST_WORDS]
    recipes = {"make": "Makefile", "just": "justfile", "run": "package.json"}
    for word in dict.fromkeys(words):
        file = os.path.join(agent.event.folder, recipes.get(word, word))
        if os.path.isfile(file) and os.access(file, os.R_OK):
            with open(file, encoding="latin-1") as stream:
                yield stream.read(_LONGEST_SCRIPT)


def _in_turn(agent: Agent) -> list[Location]:
    """The other worktrees that waited longest: those that are cheap, or one that is overdue."""
    store, spare = agent.saved_work, _SPARE_BYTES
    chosen: list[Location] = []
    others = other_worktrees(agent.workspace.location)
    for looked, other in sorted((store.mark(other.root), other) for other in others):
        index = os.path.join(other.git_dir, "index")
        spare -= max(os.path.getsize(index) if os.path.exists(index) else 0, _SPARE_BYTES // 3)
        is_overdue = time.time_ns() - looked > _OVERDUE_SECONDS * 1_000_000_000
        if _is_whole(other) and (spare >= 0 or (is_overdue and not chosen)):
            chosen.append(other)
    return chosen


def _is_whole(worktree: Location) -> bool:
    """Whether git can look at it. A worktree that is being made or removed has no HEAD."""
    needed = (os.path.join(worktree.git_dir, "HEAD"), os.path.join(worktree.root, ".git"))
    return all(map(os.path.exists, needed))
