"""What this clone knows of its remotes' branches. Nothing here fetches."""

from __future__ import annotations

import os
from contextlib import suppress
from typing import NamedTuple

from repotector.base.files import read_optional
from repotector.base.text import decode_path
from repotector.git.repository import Repository, split_fields

_REMOTE = "refs/remotes/"


class RemoteBranch(NamedTuple):
    name: str
    """With its remote, as in `origin/main`."""
    commit: str
    committed: int
    """Seconds since 1970."""


def remote_branches(repo: Repository) -> dict[str, RemoteBranch]:
    """By their names on the remote. Of several with one name, the latest."""
    fields = "--format=%(refname) %(objectname) %(committerdate:unix)"
    listing = decode_path(repo.run("for-each-ref", "--sort=committerdate", fields, _REMOTE))
    rows = (line.removeprefix(_REMOTE).split(" ") for line in listing.split("\n")[:-1])
    return {
        name.partition("/")[2]: RemoteBranch(name, commit, int(committed or 0))
        for name, commit, committed in rows
    }


def upstream_name(repo: Repository, branch: str) -> str:
    """What the remote calls the branch that this one follows, if any."""
    return repo.config.get(f"branch.{branch}.merge", "").removeprefix("refs/heads/")


def paths_beyond(repo: Repository, known: str) -> set[str]:
    """What HEAD's own commits changed, of those that `known` (a commit, or `--remotes`) lacks."""
    if repo.head is None:
        return set()
    commits = repo.run("rev-list", "--no-merges", repo.head, "--not", known, "--")
    listing = ("diff-tree", "--stdin", "--no-commit-id", "--no-renames", "--name-only", "-r", "-z")
    return set(split_fields(repo.run(*listing, stdin=commits))) if commits else set()


def last_heard(repo: Repository, branch: RemoteBranch) -> int | None:
    """When a clone, fetch or push last showed the branch at this commit, in seconds since 1970."""
    times = []
    for folder in {repo.location.git_dir, repo.location.common_dir}:
        file = os.path.join(folder, "FETCH_HEAD")
        with suppress(OSError):
            if branch.commit.encode() in (read_optional(file) or b""):
                times.append(int(os.stat(file).st_mtime))
    # Cloning logs no branch, only the remote's HEAD.
    moves = _logged(repo, _REMOTE + branch.name)[:1]
    moves = moves or _logged(repo, f"{_REMOTE}{branch.name.partition('/')[0]}/HEAD")[-1:]
    return max(times + moves, default=None)


def _logged(repo: Repository, ref: str) -> list[int]:
    """The times of a ref's moves, newest first."""
    walk = ("log", "--walk-reflogs", "--no-show-signature", "--date=unix", "--format=%gd", ref)
    moves = repo.run(*walk, "--", ok=(0, 128)).split()
    return [int(move.rpartition(b"{")[2].rstrip(b"}")) for move in moves]
