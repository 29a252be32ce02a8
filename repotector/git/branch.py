"""Which line of work a worktree is on, read without starting git."""

from __future__ import annotations

import os

from repotector.base.files import read_optional
from repotector.base.text import decode_path
from repotector.git.location import Location

_BRANCH = "refs/heads/"
# A rebase detaches HEAD, and remembers its branch in one of these.
_NAME_FILES = ("HEAD", "rebase-merge/head-name", "rebase-apply/head-name")
_REFTABLE_STUB = ".invalid"


def checked_out_branch(location: Location) -> str | None:
    """None on a detached HEAD."""
    for name in _NAME_FILES:
        written = decode_path(read_optional(os.path.join(location.git_dir, name)) or b"")
        branch = written.strip().partition(_BRANCH)[2]
        if branch == _REFTABLE_STUB:
            from repotector.git.history import current_branch
            from repotector.git.repository import Repository

            return current_branch(Repository.discover(location.root))
        if branch:
            return branch
    return None
