"""Whether git sees a path, and what the path held before."""

from __future__ import annotations

import os
from collections.abc import Collection, Iterator

from repotector.git.repository import Repository
from repotector.git.selection import tracked_paths
from repotector.git.worktree import ignored

_MOST_VERSIONS = 200


def tracked(repo: Repository, paths: Collection[str]) -> set[str]:
    """The files in the index at or under `paths`."""
    literals = [f":(literal){path}" for path in paths]
    return set(tracked_paths(repo, *literals)) if paths else set()


def committable(repo: Repository, paths: Collection[str]) -> set[str]:
    """Those of `paths` that git tracks, or shows as untracked."""
    present = {path for path in paths if os.path.lexists(os.path.join(repo.root, path))}
    return tracked(repo, paths) | present - ignored(repo, sorted(present))


def past_versions(repo: Repository, path: str) -> Iterator[bytes | None]:
    """What was committed at a path, newest first. None where it was absent."""
    if repo.head is None:
        return
    commits = repo.run("rev-list", f"-{_MOST_VERSIONS}", repo.head, "--", f":(literal){path}")
    for commit in commits.decode().split():
        yield repo.read_blob(f"{commit}:{path}")
