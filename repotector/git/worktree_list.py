"""The worktrees that a clone lists in its git folder, read without starting git.

Hooks cannot afford to start it. `checkouts` asks git, and also gives each one's commit.
"""

from __future__ import annotations

import os
from collections.abc import Iterator

from repotector.base.files import read_optional
from repotector.base.text import decode_path
from repotector.git.location import Location


def git_dirs(location: Location) -> list[str]:
    """The git folder of each listed worktree, the first one first. It may be gone from the disk."""
    try:
        names = sorted(os.listdir(location.linked_dir))
    except OSError:
        names = []
    return [location.common_dir, *(os.path.join(location.linked_dir, name) for name in names)]


def listed_dot_git(git_dir: str) -> str:
    """Where git last saw the `.git` of a linked worktree. For the first worktree, `git_dir`."""
    listed = decode_path(read_optional(os.path.join(git_dir, "gitdir")) or b"").rstrip("\r\n")
    return os.path.normpath(os.path.join(git_dir, listed))


def other_worktrees(location: Location) -> Iterator[Location]:
    """Each other worktree of the clone that is on disk."""
    for git_dir in git_dirs(location):
        dot_git = listed_dot_git(git_dir)
        is_other = os.path.normpath(git_dir) != location.git_dir
        if is_other and os.path.basename(dot_git) == ".git" and os.path.exists(dot_git):
            yield Location(os.path.dirname(dot_git), git_dir, location.common_dir)
