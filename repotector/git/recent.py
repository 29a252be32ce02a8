"""Which files the latest commits touched. Each commit is asked of git once."""

from __future__ import annotations

import os
import sys

from repotector.base.files import write_cache
from repotector.base.packing import pack, read_packed
from repotector.git.repository import Repository, split_fields

DEPTH = 1000
# A wider commit is a rename, a reformat or an import, and says nothing of any one file.
WIDEST = 30


def recent_commits(repo: Repository) -> list[tuple[str, ...]]:
    """The paths of each of the last DEPTH commits, newest first, without merges and wide ones."""
    if repo.head is None:
        return []
    file = os.path.join(repo.location.cache_dir, f"recent-commits-{DEPTH}-{WIDEST}")
    head, known = read_packed(file) or ("", {})
    # A shallow clone can be deepened under the same HEAD.
    shallow = os.path.join(repo.location.common_dir, "shallow")
    state = f"{repo.head} {os.path.getmtime(shallow) if os.path.exists(shallow) else ''}"
    if head != state:
        listed = repo.run("rev-list", "--no-merges", f"--max-count={DEPTH}", repo.head, "--")
        commits = listed.decode().split()
        known |= _touched(repo, [commit for commit in commits if commit not in known])
        known = {commit: known.get(commit, ()) for commit in commits}
        write_cache(file, pack((state, known)))
    return [paths for paths in known.values() if paths]


def _touched(repo: Repository, commits: list[str]) -> dict[str, tuple[str, ...]]:
    options = ("--stdin", "--root", "-r", "-z", "--no-renames", "--name-status")
    requests = "".join(f"{commit}\n" for commit in commits).encode()
    fields = iter(split_fields(repo.run("diff-tree", *options, stdin=requests)) if commits else ())
    touched: dict[str, list[str]] = {}
    paths: list[str] = []
    for field in fields:
        if len(field) == 1:
            paths.append(sys.intern(next(fields)))  # One copy of each path is stored.
        else:
            paths = touched[field] = []
    return {commit: tuple(paths) for commit, paths in touched.items() if len(paths) <= WIDEST}
