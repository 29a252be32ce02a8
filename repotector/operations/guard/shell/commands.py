"""Before and after a shell command."""

import os
from collections.abc import Iterator

from repotector.base.text import one_line, show_path
from repotector.operations.guard import windows
from repotector.operations.guard.hearing import Hearing
from repotector.operations.guard.post import Post
from repotector.operations.guard.remark import PERSON, Remark
from repotector.operations.guard.shell import effects
from repotector.operations.guard.shell.dodges import dodge
from repotector.operations.guard.shell.git_line import GitLine
from repotector.operations.guard.shell.programs import Run, runs_of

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


def hear(hearing: Hearing) -> None:
    event = hearing.event
    line = event.command[:_LINE_LIMIT].encode("utf-8", "replace").decode()
    steps = list(_steps(hearing, runs_of(line, event.folder, {})))
    if not event.is_done:
        _check(hearing, steps)
    if ours := [run for run, _ in steps if run.program == "repotector"]:
        from repotector.operations.guard.shell import own_commands

        own_commands.hear(hearing, ours)
    if event.is_done:
        for post in filter(None, dict.fromkeys([hearing.home, *_writes(hearing, steps)])):
            hearing.run(_done, post)
        return
    if hearing.home:
        hearing.run(_renew, hearing.home)
    if hearing.may_run:
        for post, (named, anywhere) in _writes(hearing, steps).items():
            hearing.run(windows.open_window, post, named, anywhere)


def _steps(hearing: Hearing, runs: Iterator[Run], follows_aliases: bool = True) -> Iterator[Step]:
    for run in runs:
        git = GitLine(run) if run.program == "git" else None
        is_alias = git and git.command and git.command not in _RISKY | _OTHER_GIT
        if git and is_alias and follows_aliases and (post := hearing.posts.at(git.folder)):
            from repotector.operations.guard.shell.work import expand_alias

            if line := expand_alias(post, git):
                yield from _steps(hearing, runs_of(line, git.folder, run.settings), False)
                continue
        yield run, git


def _check(hearing: Hearing, steps: list[Step]) -> None:
    is_index_known, makes_checkout = True, False
    for run, git in steps:
        makes_checkout |= bool(git and git.command in ("init", "clone", "worktree"))
        post = hearing.posts.at(git.folder if git else run.folder)
        if post and (text := dodge(run, git)):
            hearing.run(_for_a_person, post, text)
        # A checkout that this very line makes holds nobody's work, whatever lies around it.
        is_fresh = git and makes_checkout and not os.path.isdir(git.folder)
        if post and git and git.command in _RISKY and not is_fresh:
            from repotector.operations.guard.shell.work import endangered

            hearing.run(endangered, post, git, is_index_known, hearing.posts)
            is_index_known &= git.command not in ("reset", "restore", "rm", "stash")
        if post and run.program in _INSTALLERS and not _INSTALLS.isdisjoint(run.operands[:2]):
            from repotector.operations.guard.records import of_install

            hearing.run(of_install, post, " ".join([run.program, *run.arguments]))
        moved = git.pathspecs if git and git.command in ("mv", "rm") else []
        for file in [*effects.writes(run), *map(run.file, moved)][:_MOST_FILES]:
            if found := hearing.posts.of_file(file, follows_link=False):
                hearing.run(_own_file, *found, run)
    read = [file for run, _ in steps for file in _existing(effects.reads(run))]
    written = [file for run, _ in steps for file in _existing(effects.writes(run))]
    if read or written:
        from repotector.operations.guard.records import check_access

        check_access(hearing, read[:_MOST_FILES], written[:_MOST_FILES])


def _existing(files: list[str]) -> Iterator[str]:
    for file in files[:_MOST_FILES]:
        if os.path.isfile(file):
            yield file
        elif "*" in os.path.basename(file) and os.path.isdir(folder := os.path.dirname(file)):
            from fnmatch import filter as matching

            names = matching(os.listdir(folder), os.path.basename(file))
            yield from (os.path.join(folder, name) for name in names)


def _for_a_person(post: Post, text: str) -> Iterator[Remark]:
    yield Remark(PERSON, text, by_hand(post))


def by_hand(post: Post) -> str:
    from repotector.base.secrets import redact

    return f"run `{one_line(redact(post.event.command[:10_000]), 200)}` themselves"


def _own_file(post: Post, path: str, run: Run) -> Iterator[Remark]:
    if path.startswith((".", "lefthook")) or "/decisions" in path:
        from repotector.operations.guard.own_policy import is_own_policy

        if is_own_policy(post, path, removes=run.program in ("rm", "mv", "git", "unlink")):
            text = (
                f"{show_path(path)} is part of Repotector's policy or hooks. Leave it to a person."
            )
            yield Remark(PERSON, text, by_hand(post), paths=[path])


def _writes(hearing: Hearing, steps: list[Step]) -> dict[Post, tuple[list[str], bool]]:
    """For each worktree: the paths that the line names, and whether it may write others too."""
    named: dict[Post, list[str]] = {}
    anywhere: set[Post] = set()
    for run, git in steps:
        files = effects.writes(run)
        if effects.may_write_elsewhere(run, git.command if git else ""):
            files += [] if git else effects.mentions(run)
            if post := hearing.posts.at(git.folder if git else run.folder):
                anywhere.add(post)
                named.setdefault(post, [])
        for post, path in filter(None, map(hearing.posts.of_file, files[:_MOST_FILES])):
            named.setdefault(post, []).append(path)
    return {post: (paths, post in anywhere) for post, paths in named.items()}


def _renew(post: Post) -> None:
    _ = post.visit


def _done(post: Post) -> Iterator[Remark]:
    if (last := post.last_visit) and not (last.is_open or last.why_ended):
        return  # The command itself departed.
    if changed := windows.collect(post, post.visit, post.event.command):
        from repotector.operations.guard.records import reminder

        yield from reminder(changed)
