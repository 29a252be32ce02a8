"""Refuses a git command that would destroy or commit somebody else's uncommitted work.

A person's edit leaves no trace except in its file, so only git can find it. To save time, git is
not run for a command that affects no file, or that names only the visit's own files.
"""

import os
from collections.abc import Iterator, Mapping

from repotector.base.text import one_line, show_path, some
from repotector.guard.agent import Agent, Agents
from repotector.guard.bypasses import by_hand
from repotector.guard.event import DENY_THEN_ASK, Notice
from repotector.guard.owners import Owner, foreign_work, is_own_work
from repotector.shell import git_targets
from repotector.shell.git_line import GitLine
from repotector.shell.git_targets import EVERYTHING, STAGED, Targets
from repotector.shell.syntax import TOP_LEVEL, UNKNOWN

# A computed word after `checkout` is taken for a branch, unless the line has one of these.
_LISTS_FILES = ("--name-only", "ls-files", "--porcelain", "status -s", "find ", "grep -l", "rg -l")
_STAGED_BY_NAME = "hook staged"
"""The topic of the flags for files that the visit staged by name, or with a person's consent."""


def check_git_command(
    agent: Agent, git: GitLine, is_index_known: bool, agents: Agents
) -> Iterator[Notice]:
    """Refuse the git command if it puts others' uncommitted work at risk.

    `is_index_known` is False if an earlier command of the line unstages files.
    """
    is_dry = git.has("--dry-run") or (git.command != "commit" and git.has("-n"))
    if is_dry or git.has("--help", "-h", "-N", "--intent-to-add"):
        return
    if git.command in ("add", "stage", "commit"):
        yield from _sweeping(agent, git, is_index_known)
    elif git.command == "stash" and git.operands[:1] in (["drop"], ["clear"]):
        yield from _dropping(agent, git)
    elif git.command == "worktree":
        is_forced = git.operands[:1] == ["remove"] and git.has("-f", "--force")
        there = agents.at(git.file(git.operands[-1])) if is_forced else None
        if there and os.path.isfile(os.path.join(there.workspace.root, ".git")):
            yield from _destroying(there, git, foreign_work(there, shared_too=True))
    else:
        targets = git_targets.destroyed(git, lambda word: _is_commit(agent, word))
        yield from _destroying(agent, git, _at_stake(agent, git, targets, shared_too=True))


def _is_commit(agent: Agent, word: str) -> bool:
    if UNKNOWN in word:
        return not any(sign in agent.event.command for sign in _LISTS_FILES)
    branch = os.path.join(agent.workspace.location.common_dir, "refs", "heads", word)
    is_plain_branch = ".." not in word and not os.path.isabs(word) and os.path.isfile(branch)
    return word == "-" or is_plain_branch or bool(agent.workspace.repo.find_commit(word))


def _at_stake(agent: Agent, git: GitLine, targets: Targets, shared_too: bool) -> dict[str, Owner]:
    """The owner of each file that the command affects and that holds somebody else's work."""
    # A look at the index or at the new files is quicker than one at the whole worktree.
    is_narrow = targets.only_staged or not targets.tracked
    files = _listed(agent, git, targets) if is_narrow else _named(agent, git, targets)
    if is_own_work(agent, files, shared_too=shared_too):
        return {}
    foreign = foreign_work(agent, shared_too=shared_too)
    if foreign and not is_narrow:
        files = _listed(agent, git, targets)
    return {path: owner for path, owner in foreign.items() if path in files}


def _named(agent: Agent, git: GitLine, targets: Targets) -> set[str]:
    """The command's pathspecs, taken as plain paths.

    A glob or a folder then matches none of the visit's own files, so the caller goes on to ask git.
    """
    return {agent.workspace.path_of(os.path.realpath(git.file(spec))) for spec in targets.pathspecs}


def _listed(agent: Agent, git: GitLine, targets: Targets) -> set[str]:
    from repotector.git.paths import staged_paths, tracked_matches, untracked_matches

    repo, specs = agent.workspace.repo, targets.pathspecs
    if targets == STAGED:
        return staged_paths(repo)
    if any(sign in spec for spec in specs for sign in (UNKNOWN, TOP_LEVEL, "{")):
        specs = EVERYTHING
    specs = [git.file(spec) if spec.startswith("/") else spec for spec in specs]
    files = tracked_matches(repo, git.folder, specs) if targets.tracked else set()
    if targets.untracked:
        files |= untracked_matches(repo, git.folder, specs, in_new_folders=targets.in_new_folders)
    return files & staged_paths(repo) if targets.only_staged else files


def _destroying(agent: Agent, git: GitLine, foreign: Mapping[str, Owner]) -> Iterator[Notice]:
    if foreign:
        verb = "take away" if git.command == "stash" else "destroy"
        advice = "Name only your own files, or use a worktree of your own."
        yield _refusal(agent, f"`git {git.command}` would {verb}", foreign, advice)


def _sweeping(agent: Agent, git: GitLine, is_index_known: bool) -> Iterator[Notice]:
    targets = git_targets.swept(git)
    foreign = _at_stake(agent, git, targets, shared_too=False)
    if git.command == "commit" and not git.pathspecs and is_index_known:
        foreign |= _at_stake(agent, git, STAGED, shared_too=False)
    # The person may well ask for their own file, or a departed agent's, to be committed.
    for path in _named(agent, git, targets).intersection(foreign):
        if not foreign[path].is_inside:
            agent.set_flag(_STAGED_BY_NAME, path)
    allowed = agent.flags(_STAGED_BY_NAME)
    foreign = {path: owner for path, owner in foreign.items() if path not in allowed}
    if foreign:
        import shlex

        names = show_path(shlex.join(sorted(foreign)[:5]))
        advice = (
            "Stage your own files by name. "
            f"If theirs are staged, unstage them with `git restore --staged -- {names}`."
        )
        yield _refusal(agent, f"`git {git.command}` would sweep up", foreign, advice)


def _dropping(agent: Agent, git: GitLine) -> Iterator[Notice]:
    from repotector.git.history import reflog

    stashes = reflog(agent.workspace.repo, "refs/stash")
    if git.operands[0] == "drop":
        number = "".join(filter(str.isdecimal, "".join(git.operands[1:2])))[:6]
        place = int(number or 0)
        stashes = stashes[place : place + 1]
    if older := [
        subject for _, made, subject in stashes if made < agent.ensure_visit().entered // 1000
    ]:
        text = f"this would destroy a stash from before your visit: {one_line(some(older), 300)}."
        yield Notice(DENY_THEN_ASK, f"{text} Leave it.", by_hand(agent.event))


def _refusal(agent: Agent, action: str, foreign: Mapping[str, Owner], advice: str) -> Notice:
    files: dict[str, list[str]] = {}
    for path in sorted(foreign):
        files.setdefault(foreign[path].name, []).append(path)
    lines = [f"  {name}: {one_line(some(paths, 8), 500)}" for name, paths in files.items()]
    text = "\n".join([f"{action} uncommitted work that is not yours.", *lines[:6], advice])
    return Notice(DENY_THEN_ASK, text, by_hand(agent.event), paths=sorted(foreign))
