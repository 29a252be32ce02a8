"""Finds the worktree around a path without starting git. See gitrepository-layout(5)."""

import os

from repotector.base.files import read_optional
from repotector.base.text import decode_path
from repotector.git.location import Location


def locate(folder: str) -> Location | None:
    """`folder` is absolute and free of links. It need not exist."""
    ceilings = os.environ.get("GIT_CEILING_DIRECTORIES", "").split(os.pathsep)
    while True:
        dot_git = os.path.join(folder, ".git")
        git_dir = _follow(dot_git, "gitdir:") if os.path.isfile(dot_git) else dot_git
        if os.path.exists(os.path.join(git_dir, "HEAD")):
            common_dir = _follow(os.path.join(git_dir, "commondir"))
            return Location(folder, os.path.realpath(git_dir), common_dir)
        parent = os.path.dirname(folder)
        if parent == folder or parent in ceilings:
            return None
        folder = parent


def _follow(file: str, prefix: str = "") -> str:
    """The folder that `file` names. If there is no such file, the one that it would be in."""
    pointer = decode_path(read_optional(file) or b"").removeprefix(prefix).strip()
    return os.path.realpath(os.path.join(os.path.dirname(file), pointer))
