"""The merge, rebase or other git command that a worktree is in the middle of."""

from __future__ import annotations

import os
import re

from repotector.base.files import read_optional
from repotector.base.text import decode
from repotector.git.location import Location
from repotector.git.process import run_in
from repotector.git.repository import Repository, split_fields

# The file or ref that each command leaves while it waits.
_FILES = {
    "rebase-merge": "rebase",
    "rebase-apply/applying": "am",
    "rebase-apply": "rebase",
    "MERGE_HEAD": "merge",
    "BISECT_START": "bisect",
}
_REFS = {"CHERRY_PICK_HEAD": "cherry-pick", "REVERT_HEAD": "revert"}


def unfinished_command(location: Location) -> str:
    """The git command that stopped half way in this worktree, or ""."""
    for name, command in (_FILES | _REFS).items():
        if os.path.exists(os.path.join(location.git_dir, name)):
            return command
    if os.path.isdir(os.path.join(location.git_dir, "reftable")):
        for name, command in _REFS.items():
            if run_in(location.root, "rev-parse", "--verify", "--quiet", name, ok=(0, 1)):
                return command
    return ""


def unmerged_paths(repo: Repository) -> set[str]:
    """The files in which git itself has left a conflict to resolve."""
    entries = split_fields(repo.run("ls-files", "--unmerged", "-z"))
    return {entry.partition("\t")[2] for entry in entries}


def merge_heads(repo: Repository) -> list[str]:
    """The other parents of a merge in progress."""
    written = read_optional(os.path.join(repo.location.git_dir, "MERGE_HEAD"))
    if written is not None:
        return [word for word in decode(written).split() if word.isalnum()]
    # Git runs pre-merge-commit before it writes that file, and names the heads in these variables.
    named = (name.removeprefix("GITHEAD_") for name in os.environ if name.startswith("GITHEAD_"))
    return [commit for name in sorted(named) if (commit := repo.find_commit(name))]


def squashed_head(repo: Repository) -> str | None:
    """The tip that `git merge --squash` has brought in, until that is committed."""
    written = read_optional(os.path.join(repo.location.git_dir, "SQUASH_MSG")) or b""
    first = re.search(r"(?m)^commit (\S+)", decode(written)) if written else None
    return repo.find_commit(first[1]) if first else None
