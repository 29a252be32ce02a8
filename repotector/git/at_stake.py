"""What git knows of the files that somebody's git command would reach."""

from __future__ import annotations

import os
from collections.abc import Sequence

from repotector.base.text import decode_path
from repotector.git.process import GitProcess
from repotector.git.repository import Repository, split_fields


def tracked_matches(repo: Repository, folder: str, pathspecs: Sequence[str]) -> set[str]:
    """With those that are in HEAD but no longer in the index."""
    return _listed(repo, folder, pathspecs, *(["--with-tree=HEAD"] if repo.head else []))


def untracked_matches(
    repo: Repository, folder: str, pathspecs: Sequence[str], *, in_new_folders: bool = True
) -> set[str]:
    whole_folders = [] if in_new_folders else ["--directory"]
    return _listed(repo, folder, pathspecs, "--others", "--exclude-standard", *whole_folders)


def staged_paths(repo: Repository) -> set[str]:
    compare = ("diff-index", "--cached", "--ita-invisible-in-index", "--name-only", "-z")
    return set(split_fields(repo.run(*compare, repo.head or repo.empty_tree, "--")))


def alias_of(repo: Repository, name: str) -> str:
    return repo.config.get(f"alias.{name.lower()}", "")


def stashes(repo: Repository) -> list[tuple[int, str]]:
    """When each was made, in seconds, and its subject. The newest is first."""
    if repo.find_commit("refs/stash") is None:
        return []
    walk = ("log", "--walk-reflogs", "--no-show-signature", "--format=%ct %gs", "refs/stash", "--")
    rows = (line.partition(" ") for line in decode_path(repo.run(*walk)).splitlines())
    return [(int(made), subject) for made, _, subject in rows]


def _listed(repo: Repository, folder: str, pathspecs: Sequence[str], *options: str) -> set[str]:
    arguments = ("ls-files", "--full-name", "-z", *options, "--", *pathspecs)
    start = folder if os.path.isdir(folder) else repo.root
    # A pathspec that git refuses would fail the agent's command too.
    return set(split_fields(GitProcess(start, arguments, repo.environment).finish(ok=(0, 128))))
