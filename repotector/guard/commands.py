"""Before and after a shell command."""

import os
from collections.abc import Iterable, Iterator
from itertools import islice

from repotector.base.text import show_path
from repotector.guard import tracking
from repotector.guard.agent import Worktree
from repotector.guard.bypasses import by_hand, bypass_reason
from repotector.guard.event import ASK, Notice
from repotector.guard.hook_call import Review
from repotector.shell import effects
from repotector.shell.git_line import GitLine
from repotector.shell.programs import Run, runs_of
from repotector.shell.syntax import UNKNOWN, LimitError

Step = tuple[Run, GitLine | None]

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


def handle(review: Review) -> None:
    """Check each command of the line, or afterwards claim the files that the line changed."""
    event, steps = review.event, _read_line(review)
    if not event.is_done:
        _check(review, steps)
    if ours := [run for run, _ in steps if run.program == "repotector"]:
        from repotector.guard import own_commands

        own_commands.handle(review, ours)
    if event.is_done:
        for worktree in filter(None, dict.fromkeys([review.home, *_writes(review, steps)])):
            review.run(_record_changes, worktree)
        return
    if review.home:
        review.run(Worktree.keep_visit_open, review.home)
    if review.may_run:
        for worktree, (named, anywhere) in _writes(review, steps).items():
            review.run(tracking.open_window, worktree, named, anywhere)


def _read_line(review: Review) -> list[Step]:
    event = review.event
    try:
        runs = runs_of(event.command, event.folder, is_powershell=event.is_powershell)
        return [step for run in runs for step in _through_alias(review, run)]
    except LimitError as error:
        if review.home and not event.is_done:
            review.give_up(review.home, error.message)
        # Whatever it changes is still judged at the end of the turn.
        return list(map(_step, runs_of(UNKNOWN, event.folder)))


def _step(run: Run) -> Step:
    return run, GitLine(run) if run.program == "git" else None


def _through_alias(review: Review, run: Run) -> list[Step]:
    step = _step(run)
    _, git = step
    if not (git and git.command) or git.command in _NO_ALIASES:
        return [step]
    worktree = review.worktrees.at(git.folder)
    alias = worktree and worktree.workspace.repo.config.get(f"alias.{git.command.lower()}")
    if not alias:
        return [step]
    import shlex

    line = alias[1:] if alias.startswith("!") else f"git {alias}"
    runs = list(runs_of(f"{line} {shlex.join(git.rest)}", git.folder))
    for each in runs:
        each.settings = run.settings | each.settings
    return list(map(_step, runs))


def _check(review: Review, steps: list[Step]) -> None:
    is_index_known = True
    makes_checkout = False
    for run, git in steps:
        makes_checkout |= bool(git and git.command in ("init", "clone", "worktree"))
        worktree = review.worktrees.at(git.folder if git else run.folder)
        if worktree and (text := bypass_reason(run, git)):
            review.add(worktree, Notice(ASK, text, by_hand(review.event)))
        # A checkout that this very line makes holds nobody's work, whatever lies around it.
        is_fresh = git and makes_checkout and not os.path.isdir(git.folder)
        if worktree and git and git.command in _RISKY and not is_fresh:
            from repotector.guard.git_risks import check_git_command

            review.run(check_git_command, worktree, git, is_index_known, review.worktrees)
            is_index_known &= git.command not in ("reset", "restore", "rm", "stash")
        if worktree and run.program in _INSTALLERS and not _INSTALLS.isdisjoint(run.operands[:2]):
            from repotector.guard.records import of_install

            review.run(of_install, worktree, " ".join([run.program, *run.arguments]))
        moved = map(git.file, git.pathspecs) if git and git.command in ("mv", "rm") else ()
        for file in (*effects.writes(run), *moved):
            if found := review.worktrees.of_file(file, follows_link=False):
                review.run(_own_file, *found, run)
    _check_records(review, [run for run, _ in steps])


def _check_records(review: Review, runs: list[Run]) -> None:
    read = _existing_files(map(effects.reads, runs))
    written = _existing_files(map(effects.writes, runs))
    if read or written:
        from repotector.guard.records import check_access

        check_access(review, read, written)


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


def _own_file(worktree: Worktree, path: str, run: Run) -> Iterator[Notice]:
    # Most paths can be ruled out without the import.
    if path.startswith((".", "lefthook")) or "/decisions" in path:
        from repotector.guard.own_policy import is_own_policy

        if is_own_policy(worktree, path, removes=run.program in ("rm", "mv", "git", "unlink")):
            what = f"{show_path(path)} is part of Repotector's policy or hooks"
            by_person = by_hand(worktree.event)
            yield Notice(ASK, f"{what}. Leave it to a person.", by_person, paths=[path])


def _writes(review: Review, steps: list[Step]) -> dict[Worktree, tuple[list[str], bool]]:
    """For each worktree: the paths that the line names, and whether it may write others too."""
    named: dict[Worktree, list[str]] = {}
    anywhere: set[Worktree] = set()
    for run, git in steps:
        files = effects.writes(run)
        if effects.may_write_elsewhere(run, git.command if git else ""):
            if not git:
                files += effects.mentions(run)
            if worktree := review.worktrees.at(git.folder if git else run.folder):
                anywhere.add(worktree)
                named.setdefault(worktree, [])
        for worktree, path in filter(None, map(review.worktrees.of_file, files)):
            named.setdefault(worktree, []).append(path)
    return {worktree: (paths, worktree in anywhere) for worktree, paths in named.items()}


def _record_changes(worktree: Worktree) -> Iterator[Notice]:
    if (last := worktree.last_visit) and not (last.is_open or last.why_ended):
        return  # The command itself departed.
    if changed := tracking.collect(worktree, worktree.visit, worktree.event.command):
        from repotector.guard.records import manifest_reminder

        yield from manifest_reminder(changed)
