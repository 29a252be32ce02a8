"""The worktrees of a clone."""

from __future__ import annotations

import os
from contextlib import suppress
from typing import NamedTuple

from repotector.base.files import read_optional
from repotector.base.text import decode_path
from repotector.git.location import Location, checked_out_branch
from repotector.git.process import base_environment
from repotector.git.repository import Repository

_UNDER_WAY = {
    "rebase-merge": "rebase",
    "rebase-apply/applying": "am",
    "rebase-apply": "rebase",
    "MERGE_HEAD": "merge",
    "CHERRY_PICK_HEAD": "cherry-pick",
    "REVERT_HEAD": "revert",
}


class Checkout(NamedTuple):
    location: Location
    head: str | None
    branch: str
    """Empty on a detached HEAD."""

    @property
    def unfinished_command(self) -> str:
        """The git command that stopped half way here, if any."""
        marks = (mark for mark in _UNDER_WAY if os.path.exists(self._file(mark)))
        return _UNDER_WAY.get(next(marks, ""), "")

    @property
    def last_used(self) -> float:
        """When git last wrote here, or a file last came or went at the top."""
        times = [0.0]
        for file in (self.location.root, *map(self._file, ("HEAD", "index", "logs/HEAD"))):
            with suppress(OSError):
                times.append(os.stat(file).st_mtime)
        return max(times)

    def _file(self, name: str) -> str:
        return os.path.join(self.location.git_dir, name)

    def open(self, sibling: Repository) -> Repository:
        repo = Repository(self.location, sibling.object_format, self.head, base_environment())
        varying = ("extensions.worktreeconfig", "includeif.")
        if not any(name.startswith(varying) for name in sibling.config):
            repo.config = sibling.config
        return repo


def checkouts(repo: Repository) -> list[Checkout]:
    """Every worktree that is on disk, the clone's first one first."""
    found = []
    for record in decode_path(repo.run("worktree", "list", "--porcelain", "-z")).split("\0\0")[:-1]:
        fields = dict(field.partition(" ")[::2] for field in record.split("\0"))
        if location := _locate(os.path.realpath(fields["worktree"]), repo.location):
            head = fields.get("HEAD", "")
            branch = fields.get("branch", "").removeprefix("refs/heads/")
            # HEAD is detached for as long as a rebase lasts.
            branch = branch or checked_out_branch(location) or ""
            found.append(Checkout(location, head if head.strip("0") else None, branch))
    if all(each.location != repo.location for each in found):
        # Git lists a worktree that was moved by hand under its old path.
        found.append(Checkout(repo.location, repo.head, checked_out_branch(repo.location) or ""))
    return found


def _locate(root: str, own: Location) -> Location | None:
    # Git lists a submodule's first worktree, and any with a separate git folder, by that folder.
    if root in (own.root, own.git_dir):
        return own
    dot_git = os.path.join(root, ".git")
    if os.path.isdir(dot_git):
        return Location(root, dot_git, own.common_dir) if dot_git == own.common_dir else None
    pointer = decode_path(read_optional(dot_git) or b"").removeprefix("gitdir:").strip()
    git_dir = os.path.realpath(os.path.join(root, pointer))
    is_linked = os.path.dirname(git_dir) == os.path.join(own.common_dir, "worktrees")
    return Location(root, git_dir, own.common_dir) if is_linked else None
