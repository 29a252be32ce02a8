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
from repotector.git.unfinished import unfinished_command


class Checkout(NamedTuple):
    location: Location
    head: str | None
    branch: str
    """The name of the branch. Empty on a detached HEAD."""

    @property
    def unfinished_command(self) -> str:
        return unfinished_command(self.location)

    @property
    def last_used(self) -> float:
        """When git last wrote here, or a file last came or went at the top."""
        root, git_dir, _ = self.location
        times = [0.0]
        for file in (root, *(f"{git_dir}/{name}" for name in ("HEAD", "index", "logs/HEAD"))):
            with suppress(OSError):
                times.append(os.stat(file).st_mtime)
        return max(times)

    @property
    def is_lost(self) -> bool:
        """Whether its `.git` leads nowhere, as it does once the main checkout has moved."""
        return not os.path.exists(self.location.git_dir)

    def open(self, sibling: Repository) -> Repository:
        """Open this worktree's repository.

        It reuses the git settings that `sibling` has read, unless settings can differ between
        worktrees.
        """
        repo = Repository(self.location, sibling.object_format, self.head, base_environment())
        per_worktree = ("extensions.worktreeconfig", "includeif.")
        if not any(name.startswith(per_worktree) for name in sibling.config):
            repo.config = sibling.config
        return repo


def checkouts(repo: Repository, *, lost_too: bool = False) -> list[Checkout]:
    """Every worktree that is on disk, the clone's first one first."""
    found = []
    # `-z` needs git 2.36, and a worktree whose path holds a line break is refused anyway.
    listing = decode_path(repo.run("worktree", "list", "--porcelain"))
    for record in f"\n{listing}".split("\nworktree ")[1:]:
        root, *lines = record.split("\n")
        fields = dict(line.split(" ", 1) for line in lines if " " in line)
        if location := _locate(os.path.realpath(root), repo.location):
            head = fields.get("HEAD", "")
            branch = fields.get("branch", "").removeprefix("refs/heads/")
            # HEAD is detached for as long as a rebase lasts.
            branch = branch or checked_out_branch(location) or ""
            found.append(Checkout(location, head if head.strip("0") else None, branch))
    if all(each.location != repo.location for each in found):
        # Git lists a worktree that was moved by hand under its old path.
        found.append(Checkout(repo.location, repo.head, checked_out_branch(repo.location) or ""))
    return [each for each in found if lost_too or not each.is_lost]


def _locate(root: str, own: Location) -> Location | None:
    # Git lists a submodule's first worktree, and any with a separate git folder, by that folder.
    if root in (own.root, own.git_dir):
        return own
    dot_git = os.path.join(root, ".git")
    if os.path.isdir(dot_git):
        return Location(root, dot_git, own.common_dir) if dot_git == own.common_dir else None
    pointer = decode_path(read_optional(dot_git) or b"").removeprefix("gitdir:").strip()
    git_dir = os.path.realpath(os.path.join(root, pointer))
    is_linked = os.path.dirname(git_dir) == own.linked_dir
    is_lost = bool(pointer) and not os.path.exists(git_dir)
    return Location(root, git_dir, own.common_dir) if is_linked or is_lost else None
