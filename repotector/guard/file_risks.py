"""Refuses a command that would delete or replace others' uncommitted files, or their worktree."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache

from repotector.base.paths import ancestors, as_in_git, is_within
from repotector.base.text import show_path, some
from repotector.guard import env_files, nested_clones
from repotector.guard.agent import Agent, Agents
from repotector.guard.bypasses import by_hand
from repotector.guard.event import DENY_THEN_ASK, Notice
from repotector.guard.hook_call import HookCall
from repotector.guard.owners import foreign_work, is_own_work, name_of, others_inside, refusal
from repotector.rescue.store import StoreError
from repotector.shell.removals import Removal

_ADVICE = "Delete or replace only your own files."


def check_removals(call: HookCall, by_program: Mapping[str, Sequence[Removal]]) -> list[Agent]:
    """Check what each program removes, and give the worktrees that it reaches whole."""
    whole = []
    for program, removals in by_program.items():
        by_agent: dict[Agent, list[tuple[str, Removal]]] = {}
        for removal in removals:
            for agent, path in _reached(call.agents, removal.file):
                by_agent.setdefault(agent, []).append((path, removal))
                whole += [agent] if not path and removal.takes is None else []
        for agent, theirs in by_agent.items():
            call.run(_check, agent, f"`{program}`", theirs)
    return whole


def _reached(agents: Agents, file: str) -> list[tuple[Agent, str]]:
    """The worktree that holds `file`, and each that it holds, with the file's path in each."""
    found = agents.of_file(file, follows_link=False)
    if found and found[1] == ".git":  # Without it, the worktree is none any more.
        found = found[0], ""
    places = [found] if found else []
    if os.path.isdir(file) and not os.path.islink(file):
        folder = os.path.realpath(file)
        for near in filter(None, {found and found[0], agents.at(agents.event.folder)}):
            inside = (root for root in worktree_roots(near) if _below(root, folder) is not None)
            places += ((each, "") for each in map(agents.at, inside) if each)
    return list(dict.fromkeys(places))


@lru_cache(maxsize=4)
def worktree_roots(agent: Agent) -> list[str]:
    if not os.path.isdir(agent.workspace.location.linked_dir):
        return [agent.workspace.root]
    from repotector.git.checkouts import checkouts

    return [each.location.root for each in checkouts(agent.workspace.repo)]


def occupied(agent: Agent, action: str) -> Iterator[Notice]:
    """Refuse to remove this worktree while another agent is in it."""
    if names := [name_of(each) for each in others_inside(agent)]:
        text = (
            f"{action} would remove {show_path(agent.workspace.root)}, where {some(names)} works."
        )
        yield Notice(DENY_THEN_ASK, f"{text} Leave it.", by_hand(agent.event))


def _below(file: str, folder: str) -> str | None:
    """The path of `file` from `folder`. None if it is not in there."""
    file, folder = as_in_git(file), as_in_git(folder).removesuffix("/")
    return file[len(folder) + 1 :] if is_within(file, folder) else None


def _check(agent: Agent, action: str, removals: list[tuple[str, Removal]]) -> Iterator[Notice]:
    root = agent.workspace.root
    yield from env_files.of_removal(agent, action, (path for path, _ in removals))
    whole = (each.file for path, each in removals if path and each.takes is None)
    folders = [file for file in whole if os.path.isdir(file) and not os.path.islink(file)]
    yield from nested_clones.of_removal(agent, action, folders)
    if is_own_work(agent, {path for path, _ in removals}, shared_too=True):
        return
    by_path: dict[str, list[Removal]] = {}
    for path, removal in removals:
        by_path.setdefault(path, []).append(removal)
    # Most removals are of build products, and then nobody needs to be asked about.
    lost = {path for path in _uncommitted(agent) if _is_lost(root, path, by_path)}
    foreign = foreign_work(agent, shared_too=True) if lost else {}
    # An agent that singles out a new file knows it for its command's output.
    is_named = all(each.takes for each in by_path.get("", ()))
    at_stake = {
        path: foreign[path]
        for path in lost & foreign.keys()
        if not (is_named and foreign[path].may_be_output)
    }
    if at_stake:
        yield refusal(agent, f"{action} would destroy", at_stake, _ADVICE)
    elif any(removal.takes is None for removal in by_path.get("", ())):
        yield from occupied(agent, action)


def _uncommitted(agent: Agent) -> Iterable[str]:
    """The changed files. Saving them has asked git already, unless the store is out of order."""
    try:
        return agent.uncommitted()
    except (StoreError, OSError):
        return agent.workspace.snapshot.changes


def _is_lost(root: str, path: str, removals: dict[str, list[Removal]]) -> bool:
    for each in (each for folder in ancestors(path) for each in removals.get(folder, ())):
        below = _below(os.path.join(root, path), os.path.realpath(each.file))
        if each.takes is None or each.takes(below or ""):
            return os.path.lexists(os.path.join(root, path))
    return False
