"""Checks a shell command before it runs, and records afterwards which files it changed."""

import os
from collections.abc import Iterable, Iterator
from itertools import islice

from repotector.base.text import show_path
from repotector.guard import tracking
from repotector.guard.agent import Agent
from repotector.guard.bypasses import by_hand, bypass_reason
from repotector.guard.event import ASK, Notice
from repotector.guard.hook_call import HookCall
from repotector.shell import effects
from repotector.shell.git_line import GitLine
from repotector.shell.programs import Run, runs_of
from repotector.shell.syntax import UNKNOWN, LimitError

Command = tuple[Run, GitLine | None]
"""A program that the line runs and, if that is git, its parsed arguments."""

_RISKY = frozenset(
    "stash reset checkout switch restore clean add stage commit rm worktree read-tree "
    "checkout-index".split()
)
# Git lets no alias hide a command of its own, so these need no look at its settings.
_NO_ALIASES = _RISKY.union(
    effects.HARMLESS_GIT,
    "pull merge rebase cherry-pick revert am apply mv init clone ls-remote bisect submodule "
    "check-ignore for-each-ref show-ref symbolic-ref diff-tree format-patch".split(),
)
_INSTALLERS = ("pip", "pip3", "uv", "poetry", "pdm", "npm", "pnpm", "yarn", "bun", "go", "cargo")
_INSTALLS = frozenset(("install", "add", "i", "get"))
_MOST_FILES_FOR_RECORDS = 200


def handle(call: HookCall) -> None:
    """Check each command of the line, or afterwards claim the files that the line changed."""
    event, commands = call.event, _read_line(call)
    if not event.is_done:
        _check(call, commands)
    if ours := [run for run, _ in commands if run.program == "repotector"]:
        from repotector.guard import own_commands

        own_commands.handle(call, ours)
    if event.is_done:
        for agent in filter(None, dict.fromkeys([call.home, *_writes(call, commands)])):
            call.run(_record_changes, agent)
        return
    if call.home:
        call.run(Agent.keep_visit_open, call.home)
    if call.may_run:
        for agent, (named, anywhere) in _writes(call, commands).items():
            call.run(tracking.open_window, agent, named, anywhere)


def _read_line(call: HookCall) -> list[Command]:
    event = call.event
    try:
        runs = runs_of(event.command, event.folder, is_powershell=event.is_powershell)
        return [command for run in runs for command in _through_alias(call, run)]
    except LimitError as error:
        if call.home and not event.is_done:
            call.give_up(call.home, error.message)
        # Whatever it changes is still judged at the end of the turn.
        return list(map(_command, runs_of(UNKNOWN, event.folder)))


def _command(run: Run) -> Command:
    return run, GitLine(run) if run.program == "git" else None


def _through_alias(call: HookCall, run: Run) -> list[Command]:
    command = _command(run)
    _, git = command
    if not (git and git.command) or git.command in _NO_ALIASES:
        return [command]
    agent = call.agents.at(git.folder)
    alias = agent and agent.workspace.repo.config.get(f"alias.{git.command.lower()}")
    if not alias:
        return [command]
    import shlex

    line = alias[1:] if alias.startswith("!") else f"git {alias}"
    runs = list(runs_of(f"{line} {shlex.join(git.rest)}", git.folder))
    for each in runs:
        each.settings = run.settings | each.settings
    return list(map(_command, runs))


def _check(call: HookCall, commands: list[Command]) -> None:
    is_index_known = True
    makes_checkout = False
    for run, git in commands:
        makes_checkout |= bool(git and git.command in ("init", "clone", "worktree"))
        agent = call.agents.at(git.folder if git else run.folder)
        if agent and (text := bypass_reason(run, git)):
            call.add(agent, Notice(ASK, text, by_hand(call.event)))
        # A checkout that this very line makes holds nobody's work, whatever lies around it.
        is_fresh = git and makes_checkout and not os.path.isdir(git.folder)
        if agent and git and git.command in _RISKY and not is_fresh:
            from repotector.guard.git_risks import check_git_command

            call.run(check_git_command, agent, git, is_index_known, call.agents)
            is_index_known &= git.command not in ("reset", "restore", "rm", "stash")
        if agent and run.program in _INSTALLERS and not _INSTALLS.isdisjoint(run.operands[:2]):
            from repotector.guard.records import of_install

            call.run(of_install, agent, " ".join([run.program, *run.arguments]))
        moved = map(git.file, git.pathspecs) if git and git.command in ("mv", "rm") else ()
        for file in (*effects.writes(run), *moved):
            if found := call.agents.of_file(file, follows_link=False):
                call.run(_own_file, *found, run)
    _check_records(call, [run for run, _ in commands])


def _check_records(call: HookCall, runs: list[Run]) -> None:
    read = _existing_files(map(effects.reads, runs))
    written = _existing_files(map(effects.writes, runs))
    if read or written:
        from repotector.guard.records import check_access

        check_access(call, read, written)


def _existing_files(named: Iterable[list[str]]) -> list[str]:
    found = (file for words in named for word in words for file in _expanded(word))
    return list(islice(found, _MOST_FILES_FOR_RECORDS))


def _expanded(file: str) -> list[str]:
    if os.path.isfile(file):
        return [file]
    folder, name = os.path.split(file)
    if "*" not in name or not (os.path.isdir(folder) and os.access(folder, os.R_OK)):
        return []
    import fnmatch

    return [os.path.join(folder, each) for each in fnmatch.filter(os.listdir(folder), name)]


def _own_file(agent: Agent, path: str, run: Run) -> Iterator[Notice]:
    # Most paths can be ruled out without the import.
    if path.startswith((".", "lefthook")) or "/decisions" in path:
        from repotector.guard.own_policy import is_own_policy

        if is_own_policy(agent, path, removes=run.program in ("rm", "mv", "git", "unlink")):
            what = f"{show_path(path)} is part of Repotector's policy or hooks"
            by_person = by_hand(agent.event)
            yield Notice(ASK, f"{what}. Leave it to a person.", by_person, paths=[path])


def _writes(call: HookCall, commands: list[Command]) -> dict[Agent, tuple[list[str], bool]]:
    """For each worktree: the paths that the line names, and whether it may write others too."""
    named: dict[Agent, list[str]] = {}
    anywhere: set[Agent] = set()
    for run, git in commands:
        files = effects.writes(run)
        if effects.may_write_elsewhere(run, git.command if git else ""):
            if not git:
                files += effects.mentions(run)
            if agent := call.agents.at(git.folder if git else run.folder):
                anywhere.add(agent)
                named.setdefault(agent, [])
        for agent, path in filter(None, map(call.agents.of_file, files)):
            named.setdefault(agent, []).append(path)
    return {agent: (paths, agent in anywhere) for agent, paths in named.items()}


def _record_changes(agent: Agent) -> Iterator[Notice]:
    if (last := agent.last_visit) and not (last.is_open or last.why_ended):
        return  # The command itself departed.
    if changed := tracking.collect(agent, agent.ensure_visit(), agent.event.command):
        from repotector.guard.records import manifest_reminder

        yield from manifest_reminder(changed)
