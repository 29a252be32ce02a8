"""Which of some blobs a commit holds."""

from __future__ import annotations

import os
import re
from collections.abc import Mapping

from repotector.base.memo import remembered
from repotector.git.repository import Repository, literal_pathspecs

_LOG = (
    *("log", "--all", "--format=", "--raw", "-m", "--root", "--full-history", "--no-abbrev"),
    *("--no-renames", "--no-show-signature", "--no-follow"),
)
_MOST_COMMITS = 5000


def committed_blobs(repo: Repository, paths: Mapping[str, str], since: int) -> set[str]:
    """The blobs that a commit of some branch, tag, worktree or the latest stash holds.

    `paths` gives each blob's likely path. Commits after the time `since` are searched at every
    path, and older ones at that path alone. That git has a blob proves nothing: one that was only
    staged, or whose commit was reset away, goes with a later `gc`.
    """
    asked = "".join(f"{blob}\n" for blob in paths).encode()
    replies = repo.run("cat-file", "--batch-check", stdin=asked).decode() if paths else ""
    present = sorted(re.findall(r"(?m)^(\w+) blob ", replies))
    if not present:
        return set()

    def among(*limits: str) -> set[str]:
        changes = repo.run(*_LOG, f"--max-count={_MOST_COMMITS}", *limits).decode("latin-1")
        return set(re.findall(r"\b[0-9a-f]{40,64}\b", changes)).intersection(present)

    def search() -> set[str]:
        found = among(f"--max-age={since}")
        if rest := {paths[blob] for blob in present if blob not in found}:
            found |= among("--", *literal_pathspecs(rest))
        return found

    tips = repo.run("rev-list", "--all", "--no-walk=unsorted")
    return remembered(os.path.join(repo.location.cache_dir, "committed"), (tips, present), search)
