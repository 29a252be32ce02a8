"""Where a worktree is and which branch it is on, read without starting git.

Hooks cannot afford to start it. See gitrepository-layout(5) for the files.
"""

from __future__ import annotations

import os
from functools import cache

from repotector.base.errors import RepotectorError
from repotector.base.files import read_optional
from repotector.base.hints import NamedTuple
from repotector.base.text import decode_path, show_path

USUAL_MAIN_BRANCHES = ("main", "master", "trunk", "develop")

_BRANCH = "refs/heads/"
# A rebase detaches HEAD, and remembers its branch in one of these.
_REBASED_BRANCH_FILES = ("rebase-merge/head-name", "rebase-apply/head-name")
# These hold up to thousands of files that are only ever replaced whole, which follows no link.
_ONLY_REPLACED = ("checks", "footprints", "trials")
_REFTABLE_STUB = "ref: refs/heads/.invalid"


class Location(NamedTuple):
    root: str
    git_dir: str
    common_dir: str

    @property
    def linked_dir(self) -> str:
        """Holds the git folder of each linked worktree."""
        return os.path.join(self.common_dir, "worktrees")

    @property
    def state_dir(self) -> str:
        """The folder for Repotector's state. All worktrees share it, and `git clean` spares it."""
        return os.path.join(self.common_dir, "repotector")

    @property
    def cache_dir(self) -> str:
        """The folder for caches. Everything in it can be deleted at any time."""
        return os.path.join(self.state_dir, "cache")

    @property
    def may_be_sparse(self) -> bool:
        return os.path.exists(os.path.join(self.git_dir, "info", "sparse-checkout"))

    @property
    def main_root(self) -> str | None:
        """The clone's first worktree, if the git folder is in its usual place there."""
        holder, name = os.path.split(self.common_dir)
        return holder if name == ".git" else None


def locate(folder: str) -> Location | None:
    """The worktree around `folder`, which is absolute and free of links, and need not exist."""
    ceilings = os.environ.get("GIT_CEILING_DIRECTORIES", "").split(os.pathsep)
    while True:
        dot_git = os.path.join(folder, ".git")
        git_dir = _follow(dot_git, "gitdir:") if os.path.isfile(dot_git) else dot_git
        if os.path.exists(os.path.join(git_dir, "HEAD")):
            common_dir = _follow(os.path.join(git_dir, "commondir"))
            location = Location(folder, os.path.realpath(git_dir), common_dir)
            _refuse_links(location.state_dir)
            return location
        parent = os.path.dirname(folder)
        if parent == folder or parent in ceilings:
            return None
        folder = parent


def read_head(location: Location) -> str:
    """The full name of the ref that HEAD follows, or its commit if it is detached.

    Git is started only under reftable, where the file named HEAD is a stub.
    """
    written = _read_line(location, "HEAD")
    if written != _REFTABLE_STUB:
        return written.removeprefix("ref: ")
    from repotector.git.process import run_in

    ref = run_in(location.root, "symbolic-ref", "-q", "HEAD", ok=(0, 1))
    return decode_path(ref or run_in(location.root, "rev-parse", "HEAD")).strip()


def checked_out_branch(location: Location) -> str | None:
    """The branch that is checked out, or being rebased. None on any other detached HEAD."""
    if branch := read_head(location).partition(_BRANCH)[2]:
        return branch
    rebased = (_read_line(location, name).partition(_BRANCH)[2] for name in _REBASED_BRANCH_FILES)
    return next(filter(None, rebased), None)


def _read_line(location: Location, name: str) -> str:
    return decode_path(read_optional(os.path.join(location.git_dir, name)) or b"").strip()


@cache
def _refuse_links(state_dir: str) -> None:
    """Raise if the state folder holds a symbolic link.

    Such a link came with a copied git folder, and could redirect our writes.
    """
    links = [state_dir] if os.path.islink(state_dir) else []
    folders = [state_dir]
    while folders and not links:
        try:
            entries = list(os.scandir(folders.pop()))
        except OSError:
            continue
        links = [entry.path for entry in entries if entry.is_symlink()]
        folders += (
            entry.path for entry in entries if entry.is_dir() and entry.name not in _ONLY_REPLACED
        )
    if links:
        raise RepotectorError(f"{show_path(links[0])} is a link", "delete the link")


def _follow(file: str, prefix: str = "") -> str:
    """The folder that `file` names. If there is no such file, the one that it would be in."""
    pointer = decode_path(read_optional(file) or b"").removeprefix(prefix).strip()
    return os.path.realpath(os.path.join(os.path.dirname(file), pointer))
