"""Before and after a shell command."""

import os
from collections.abc import Iterator

from repotector.base.text import one_line, show_path
from repotector.operations.guard.event import ASK, Notice
from repotector.operations.guard.review import Review
from repotector.operations.guard.shell import effects, tracking
from repotector.operations.guard.shell.bypasses import bypass
from repotector.operations.guard.shell.git_line import GitLine
from repotector.operations.guard.shell.programs import Run, runs_of
from repotector.operations.guard.worktree import Worktree

Step = tuple[Run, GitLine | None]

_RISKY = frozenset(
    "stash reset checkout switch restore clean add stage commit rm worktree read-tree "
    "checkout-index".split()
)
# Git lets no alias hide a command of its own, so these need no look at its settings.
_OTHER_GIT = frozenset(
    "status diff log show blame grep branch tag fetch pull push remote merge rebase cherry-pick "
    "revert am apply mv init clone config ls-files ls-tree ls-remote rev-parse rev-list describe "
    "shortlog reflog cat-file merge-base bisect submodule check-ignore for-each-ref show-ref "
    "symbolic-ref diff-tree format-patch version help".split()
)
_INSTALLERS = ("pip", "pip3", "uv", "poetry", "pdm", "npm", "pnpm", "yarn", "bun", "go", "cargo")
_INSTALLS = frozenset(("install", "add", "i", "get"))
_MOST_FILES = 200
_LINE_LIMIT = 1_000_000


def handle(review: Review) -> None:
    event = review.event
    line = event.command[:_LINE_LIMIT].encode("utf-8", "replace").decode()
    steps = list(_steps(review, runs_of(line, event.folder, {})))
    if not event.is_done:
        _check(review, steps)
    if ours := [run for run, _ in steps if run.program == "repotector"]:
        from repotector.operations.guard.shell import own_commands

        own_commands.handle(review, ours)
    if event.is_done:
        for worktree in filter(None, dict.fromkeys([review.home, *_writes(review, steps)])):
            review.run(_done, worktree)
        return
    if review.home:
        review.run(_renew, review.home)
    if review.may_run:
        for worktree, (named, anywhere) in _writes(review, steps).items():
            review.run(tracking.open_window, worktree, named, anywhere)


def _steps(review: Review, runs: Iterator[Run], follows_aliases: bool = True) -> Iterator[Step]:
    for run in runs:
        git = GitLine(run) if run.program == "git" else None
        is_alias = git and git.command and git.command not in _RISKY | _OTHER_GIT
        if git and is_alias and follows_aliases and (worktree := review.worktrees.at(git.folder)):
            from repotector.operations.guard.shell.git_risks import expand_alias

            if line := expand_alias(worktree, git):
                yield from _steps(review, runs_of(line, git.folder, run.settings), False)
                continue
        yield run, git


def _check(review: Review, steps: list[Step]) -> None:
    is_index_known, makes_checkout = True, False
    for run, git in steps:
        makes_checkout |= bool(git and git.command in ("init", "clone", "worktree"))
        worktree = review.worktrees.at(git.folder if git else run.folder)
        if worktree and (text := bypass(run, git)):
            review.run(_for_a_person, worktree, text)
        # A checkout that this very line makes holds nobody's work, whatever lies around it.
        is_fresh = git and makes_checkout and not os.path.isdir(git.folder)
        if worktree and git and git.command in _RISKY and not is_fresh:
            from repotector.operations.guard.shell.git_risks import endangered

            review.run(endangered, worktree, git, is_index_known, review.worktrees)
            is_index_known &= git.command not in ("reset", "restore", "rm", "stash")
        if worktree and run.program in _INSTALLERS and not _INSTALLS.isdisjoint(run.operands[:2]):
            from repotector.operations.guard.records import of_install

            review.run(of_install, worktree, " ".join([run.program, *run.arguments]))
        moved = git.pathspecs if git and git.command in ("mv", "rm") else []
        for file in [*effects.writes(run), *map(run.file, moved)][:_MOST_FILES]:
            if found := review.worktrees.of_file(file, follows_link=False):
                review.run(_own_file, *found, run)
    read = [file for run, _ in steps for file in _existing(effects.reads(run))]
    written = [file for run, _ in steps for file in _existing(effects.writes(run))]
    if read or written:
        from repotector.operations.guard.records import check_access

        check_access(review, read[:_MOST_FILES], written[:_MOST_FILES])


def _existing(files: list[str]) -> Iterator[str]:
    for file in files[:_MOST_FILES]:
        if os.path.isfile(file):
            yield file
        elif "*" in os.path.basename(file) and os.path.isdir(folder := os.path.dirname(file)):
            from fnmatch import filter as matching

            names = matching(os.listdir(folder), os.path.basename(file))
            yield from (os.path.join(folder, name) for name in names)


def _for_a_person(worktree: Worktree, text: str) -> Iterator[Notice]:
    yield Notice(ASK, text, by_hand(worktree))


def by_hand(worktree: Worktree) -> str:
    from repotector.base.secrets import redact

    return f"run `{one_line(redact(worktree.event.command[:10_000]), 200)}` themselves"


def _own_file(worktree: Worktree, path: str, run: Run) -> Iterator[Notice]:
    if path.startswith((".", "lefthook")) or "/decisions" in path:
        from repotector.operations.guard.own_policy import is_own_policy

        if is_own_policy(worktree, path, removes=run.program in ("rm", "mv", "git", "unlink")):
            text = (
                f"{show_path(path)} is part of Repotector's policy or hooks. Leave it to a person."
            )
            yield Notice(ASK, text, by_hand(worktree), paths=[path])


def _writes(review: Review, steps: list[Step]) -> dict[Worktree, tuple[list[str], bool]]:
    """For each worktree: the paths that the line names, and whether it may write others too."""
    named: dict[Worktree, list[str]] = {}
    anywhere: set[Worktree] = set()
    for run, git in steps:
        files = effects.writes(run)
        if effects.may_write_elsewhere(run, git.command if git else ""):
            files += [] if git else effects.mentions(run)
            if worktree := review.worktrees.at(git.folder if git else run.folder):
                anywhere.add(worktree)
                named.setdefault(worktree, [])
        for worktree, path in filter(None, map(review.worktrees.of_file, files[:_MOST_FILES])):
            named.setdefault(worktree, []).append(path)
    return {worktree: (paths, worktree in anywhere) for worktree, paths in named.items()}


def _renew(worktree: Worktree) -> None:
    _ = worktree.visit


def _done(worktree: Worktree) -> Iterator[Notice]:
    if (last := worktree.last_visit) and not (last.is_open or last.why_ended):
        return  # The command itself departed.
    if changed := tracking.collect(worktree, worktree.visit, worktree.event.command):
        from repotector.operations.guard.records import reminder

        yield from reminder(changed)
