"""Whether a git command would destroy or sweep up uncommitted work that is not the visit's."""

from __future__ import annotations

import os
import shlex
from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING

from repotector.base.text import one_line, show_path, some
from repotector.git.history import reflog
from repotector.git.paths import staged_paths, tracked_matches, untracked_matches
from repotector.git.repository import Repository
from repotector.operations.guard.event import DENY_THEN_ASK, Notice
from repotector.operations.guard.shell.commands import by_hand
from repotector.operations.guard.shell.git_line import GitLine
from repotector.operations.guard.shell.syntax import UNKNOWN
from repotector.operations.guard.worktree import Worktree, Worktrees

if TYPE_CHECKING:
    from repotector.operations.guard.shell.owners import Owner

_EVERYTHING = [":/"]
# A computed word after `checkout` is taken for a branch, unless the line has one of these.
_LISTS_FILES = ("--name-only", "ls-files", "--porcelain", "status -s", "find ", "grep -l", "rg -l")
_ADOPTED = "hook staged"
"""Files that the visit staged by name, or by a person's leave."""


def expand_alias(worktree: Worktree, git: GitLine) -> str:
    alias = worktree.workspace.repo.config.get(f"alias.{git.command.lower()}", "")
    line = alias[1:] if alias.startswith("!") else f"git {alias}"
    return f"{line} {shlex.join(git.rest)}" if alias else ""


def endangered(
    worktree: Worktree, git: GitLine, is_index_known: bool, worktrees: Worktrees
) -> Iterator[Notice]:
    is_dry = git.has("--dry-run") or (git.command != "commit" and git.has("-n"))
    if is_dry or git.has("--help", "-h", "-N", "--intent-to-add"):
        return
    if git.command in ("add", "stage", "commit"):
        yield from _sweeping(worktree, git, is_index_known)
    elif git.command == "stash" and git.operands[:1] in (["drop"], ["clear"]):
        yield from _dropping(worktree, git)
    elif git.command == "worktree":
        is_forced = git.operands[:1] == ["remove"] and git.has("-f", "--force")
        there = worktrees.at(os.path.join(git.folder, git.operands[-1])) if is_forced else None
        if there and os.path.isfile(os.path.join(there.root, ".git")):
            yield from _destroying(there, git, set(there.workspace.snapshot.changes))
    else:
        yield from _destroying(worktree, git, _destroyed(worktree, git))


def _destroyed(worktree: Worktree, git: GitLine) -> set[str]:
    """The files that it would put back or remove."""
    command, specs = git.command, git.pathspecs
    if command == "stash":
        if git.operands[:1] not in ([], ["push"], ["save"]):
            return set()
        specs = specs[1:] if git.operands[:1] == ["push"] else git.paths or []
        new_too = git.has("-u", "--include-untracked", "-a", "--all")
        found = _matches(worktree, git, specs or _EVERYTHING, untracked=new_too)
        return found & staged_paths(_repo(worktree)) if git.has("--staged", "-S") else found
    if command == "clean":
        deep = git.has("-d") or bool(specs)
        if git.has("-X"):
            return set()
        return untracked_matches(_repo(worktree), git.folder, _known(specs), in_new_folders=deep)
    if command == "checkout-index":
        specs = _EVERYTHING if git.has("-a", "--all", "--stdin") else specs
        overwrites = specs and git.has("-f", "--force") and not git.has("--prefix", "--temp")
        return _matches(worktree, git, specs, untracked=False) if overwrites else set()
    updates_files = command == "read-tree" and git.has("-u")
    if updates_files and git.has("--reset"):
        return _matches(worktree, git, _EVERYTHING, untracked=False)
    is_one_way = updates_files and git.has("-m") and len(git.operands) == 1
    if is_one_way or (command == "reset" and git.has("--merge")):
        # These keep what is not staged, or refuse to run.
        return staged_paths(_repo(worktree))
    if command == "checkout" and not git.has("-b", "-B", "--orphan"):
        specs = git.paths if git.paths is not None else _without_ref(worktree, git.operands)
    elif command == "restore":
        is_index_only = git.has("--staged", "-S") and not git.has("--worktree", "-W")
        specs = [] if is_index_only else specs
    elif command != "rm" or not git.has("-f", "--force") or git.has("--cached"):
        specs = []
    forces: dict[str, tuple[str, ...]] = {"reset": ("--hard",), "checkout": ("-f", "--force")}
    forces["switch"] = (*forces["checkout"], "--discard-changes")
    if git.has("--pathspec-from-file") or (not specs and git.has(*forces.get(command, ()))):
        specs = _EVERYTHING
    return _matches(worktree, git, specs, untracked=False) if specs else set()


def _without_ref(worktree: Worktree, operands: list[str]) -> list[str]:
    if operands and UNKNOWN in operands[0]:
        is_ref = not any(sign in worktree.event.command for sign in _LISTS_FILES)
    else:
        is_ref = bool(operands and _repo(worktree).find_commit(operands[0]))
    return operands[1:] if is_ref else operands


def _repo(worktree: Worktree) -> Repository:
    return worktree.workspace.repo


def _known(specs: Sequence[str]) -> Sequence[str]:
    return _EVERYTHING if any(UNKNOWN in spec or "{" in spec for spec in specs) else specs


def _matches(
    worktree: Worktree, git: GitLine, specs: Sequence[str], *, untracked: bool
) -> set[str]:
    worktree.workspace.look_ahead()
    found = tracked_matches(_repo(worktree), git.folder, _known(specs))
    if untracked:
        found |= untracked_matches(_repo(worktree), git.folder, _known(specs))
    return found


def _destroying(worktree: Worktree, git: GitLine, paths: set[str]) -> Iterator[Notice]:
    if not paths:
        return
    from repotector.operations.guard.shell.owners import foreign_work

    if foreign := foreign_work(worktree, paths, shared_too=True):
        verb = "take away" if git.command == "stash" else "destroy"
        way = "Name only your own files, or use a worktree of your own."
        yield _refusal(worktree, f"`git {git.command}` would {verb}", foreign, way)


def _sweeping(worktree: Worktree, git: GitLine, is_index_known: bool) -> Iterator[Notice]:
    specs, commits = git.pathspecs, git.command == "commit"
    takes_all = git.has("-a", "--all") or (not commits and git.has("-A", "-u", "--update"))
    named = {worktree.relative(os.path.realpath(os.path.join(git.folder, spec))) for spec in specs}
    paths: set[str] = set()
    if specs or takes_all:
        new_too = not commits and not git.has("-u", "--update")
        paths = _matches(worktree, git, specs or _EVERYTHING, untracked=new_too)
    staged = staged_paths(_repo(worktree)) if commits and not specs else set()
    if not (paths := paths | staged if is_index_known else paths):
        return
    from repotector.operations.guard.shell.owners import foreign_work

    foreign = foreign_work(worktree, paths, shared_too=False)
    # The person may well ask for their own file, or a departed agent's, to be committed.
    for path in named.intersection(foreign):
        if not foreign[path].is_inside:
            worktree.mark(_ADOPTED, path)
    if foreign := {p: owner for p, owner in foreign.items() if p not in worktree.marks(_ADOPTED)}:
        names = show_path(shlex.join(sorted(foreign)[:5]))
        way = (
            "Stage your own files by name. "
            f"If theirs are staged, unstage them with `git restore --staged -- {names}`."
        )
        yield _refusal(worktree, f"`git {git.command}` would sweep up", foreign, way)


def _dropping(worktree: Worktree, git: GitLine) -> Iterator[Notice]:
    stashes = reflog(_repo(worktree), "refs/stash")
    if git.operands[0] == "drop":
        number = "".join(filter(str.isdecimal, "".join(git.operands[1:2])))[:6]
        stashes = stashes[int(number or 0) :][:1]
    if older := [subject for _, made, subject in stashes if made < worktree.visit.entered // 1000]:
        text = f"this would destroy a stash from before your visit: {one_line(some(older), 300)}."
        yield Notice(DENY_THEN_ASK, f"{text} Leave it.", by_hand(worktree))


def _refusal(worktree: Worktree, deed: str, foreign: Mapping[str, Owner], way: str) -> Notice:
    files: dict[str, list[str]] = {}
    for path in sorted(foreign):
        files.setdefault(foreign[path].name, []).append(path)
    lines = [f"  {name}: {one_line(some(paths, 8), 500)}" for name, paths in files.items()]
    text = "\n".join([f"{deed} uncommitted work that is not yours.", *lines[:6], way])
    return Notice(DENY_THEN_ASK, text, by_hand(worktree), paths=sorted(foreign))
