"""Checks a shell command before it runs, and records afterwards which files it changed."""

import os
from collections.abc import Iterable, Iterator
from itertools import islice

from repotector.base.text import show_path
from repotector.guard.agent import Agent
from repotector.guard.bypasses import by_hand, bypass_reason
from repotector.guard.event import ASK, Notice
from repotector.guard.hook_call import HookCall
from repotector.shell import effects
from repotector.shell.budget import LimitError
from repotector.shell.git_line import GitLine
from repotector.shell.programs import Run, runs_of
from repotector.shell.synonyms import better_known
from repotector.shell.words import UNKNOWN

Command = tuple[Run, GitLine | None]
"""A program that the line runs and, if that is git, its parsed arguments."""

_RISKY = frozenset(
    "stash reset checkout switch restore clean add stage commit rm worktree read-tree "
    "checkout-index mv merge rebase cherry-pick revert am branch update-ref bisect".split()
)
_MAKERS = frozenset("commit merge rebase pull cherry-pick revert am stash".split())
_REMOVERS = frozenset(
    "rm unlink shred truncate rimraf trash trash-put mv cp install ln rsync tee dd curl wget "
    "find".split()
)
# Git lets no alias hide a command of its own, so these need no look at its settings.
_NO_ALIASES = _RISKY.union(
    effects.HARMLESS_GIT,
    "pull apply init clone submodule symbolic-ref format-patch".split(),
)
_INSTALLERS = ("pip", "pip3", "uv", "poetry", "pdm", "npm", "pnpm", "yarn", "bun", "go", "cargo")
_INSTALLS = frozenset(("install", "add", "i", "get"))
_MOST_FILES_FOR_RECORDS = 200


def handle(call: HookCall) -> None:
    """Check each command of the line, or afterwards claim the files that the line changed."""
    event, commands = call.event, _read_line(call)
    removed: list[Agent] = []
    if not event.is_done:
        removed = _check_losses(call, commands)
        _check(call, commands)
    if ours := [run for run, _ in commands if run.program == "repotector"]:
        from repotector.guard import own_commands

        own_commands.handle(call, ours)
    if event.is_done:
        for agent in filter(None, dict.fromkeys([call.home, *_writes(call, commands)])):
            call.run(_record_changes, agent)
        _follow_git(call, commands)
        return
    if call.home:
        call.run(Agent.keep_visit_open, call.home)
    if call.may_run:
        windows = dict.fromkeys(removed, ([""], False)) | _writes(call, commands)
        for agent, (named, anywhere) in windows.items():
            from repotector.guard.tracking import open_window

            has_fixer = any(effects.is_fixer(run) for run, _ in commands)
            call.run(open_window, agent, named, anywhere, has_fixer)
        # A script that starts in another folder can still reach the agent's own worktree.
        if call.home and any(effects.may_write_elsewhere(*each) for each in commands):
            call.home.may_write = True
        _follow_git(call, commands)
        _tell_whereabouts(call, commands)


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
    if arguments := better_known(run, git):
        run.folder = git.head_folder if git else run.folder
        run.program, run.arguments = "git", arguments
        return [_command(run)]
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


def _check_losses(call: HookCall, commands: list[Command]) -> list[Agent]:
    """Refuse what would lose others' work, and give the worktrees that the line removes whole."""
    runs, lines = [run for run, _ in commands], [git for _, git in commands if git]
    removed: list[Agent] = []
    if any(map(_is_risky, lines)):
        from repotector.guard.git_risks import GitChecks

        removed += GitChecks(call).check(lines, _is_risky)
    if any(map(_may_remove, runs)):
        from repotector.shell.removals import removals_by_program

        if removals := removals_by_program(runs):
            from repotector.guard.file_risks import check_removals

            removed += check_removals(call, removals)
    return removed


def _check(call: HookCall, commands: list[Command]) -> None:
    for run, git in commands:
        agent = call.agents.at(git.folder if git else run.folder)
        if agent and (text := bypass_reason(run, git)):
            call.add(agent, Notice(ASK, text, by_hand(call.event)))
        if agent and run.program in _INSTALLERS and not _INSTALLS.isdisjoint(run.operands[:2]):
            from repotector.guard.records import of_install

            call.run(of_install, agent, " ".join([run.program, *run.arguments]))
        moved = map(git.file, git.pathspecs) if git and git.command in ("mv", "rm") else ()
        for file in (*effects.writes(run), *moved):
            if found := call.agents.of_file(file, follows_link=False):
                call.run(_own_file, *found, run)
    _check_records(call, [run for run, _ in commands])


def _is_risky(git: GitLine) -> bool:
    """Whether the command needs a closer look. Listings must not pay for one."""
    if git.command == "branch":
        return git.has("-D", "-M", "-f", "--force")
    return git.command in _RISKY and not git.only_lists


def _may_remove(run: Run) -> bool:
    return run.program in _REMOVERS or any(not each.startswith("/dev/") for each in run.truncated)


def _follow_git(call: HookCall, commands: list[Command]) -> None:
    """Keep track of the commits, stashes and worktrees that the line makes, and of its switches."""
    by_agent: dict[Agent, list[GitLine]] = {}
    for _, git in commands:
        if git and _writes_git(git) and (agent := call.agents.at(git.head_folder)):
            by_agent.setdefault(agent, []).append(git)
    for agent, lines in by_agent.items():
        call.run(_follow_git_in, agent, lines)


def _writes_git(git: GitLine) -> bool:
    return git.command not in effects.HARMLESS_GIT and not git.only_lists


def _follow_git_in(agent: Agent, lines: list[GitLine]) -> None:
    from repotector.guard import makers, whereabouts

    making = _MAKERS.intersection(git.command for git in lines)
    if not agent.event.is_done:
        if making:
            makers.watch(agent, making)
        added = (git for git in lines if git.command == "worktree" and git.operands[:1] == ["add"])
        if roots := [
            os.path.realpath(git.file(each)) for git in added for each in git.operands[1:2]
        ]:
            makers.record(agent, roots)
    elif not _has_departed(agent):
        makers.settle(agent)
        if any(git.command in ("checkout", "switch", "rebase", "stash") for git in lines):
            whereabouts.note_branch(agent)


def _tell_whereabouts(call: HookCall, commands: list[Command]) -> None:
    written: list[Agent | None] = []
    for run, git in commands:
        files = effects.mentions(run) if effects.is_fixer(run) else effects.writes(run)
        written += (found[0] for file in files if (found := _place(call, file)))
        if git and (_writes_git(git) or git.command == "add"):
            written.append(call.agents.at(git.folder))
        elif not git and effects.may_write_elsewhere(run, None):
            written.append(call.agents.at(run.folder))
    for agent in filter(None, dict.fromkeys(written)):
        from repotector.guard.whereabouts import of_write

        call.run(of_write, agent, call.home)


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
        if effects.may_write_elsewhere(run, git):
            if not git:
                files += effects.mentions(run)
            else:
                files += git.leaves_changed
            if agent := call.agents.at(git.folder if git else run.folder):
                anywhere.add(agent)
                named.setdefault(agent, [])
        for agent, path in filter(None, (_place(call, file) for file in files)):
            named.setdefault(agent, []).append(path)
    return {agent: (paths, agent in anywhere) for agent, paths in named.items()}


def _place(call: HookCall, file: str) -> tuple[Agent, str] | None:
    """The worktree and the path of a file or folder, which may be the worktree's root."""
    if os.path.lexists(os.path.join(file, ".git")) and (agent := call.agents.at(file)):
        return agent, ""
    return call.agents.of_file(file)


def _has_departed(agent: Agent) -> bool:
    """Whether the command itself ended the visit."""
    return bool((last := agent.last_visit) and not (last.is_open or last.why_ended))


def _record_changes(agent: Agent) -> Iterator[Notice]:
    if _has_departed(agent):
        return
    from repotector.guard.tracking import collect

    if changed := collect(agent, agent.ensure_visit(), agent.event.command):
        from repotector.guard.records import manifest_reminder

        yield from manifest_reminder(agent, changed)
