"""Where a worktree keeps its git data, and where we keep ours."""

from __future__ import annotations

import os

from repotector.base.hints import NamedTuple


class Location(NamedTuple):
    root: str
    git_dir: str
    common_dir: str

    @property
    def state_dir(self) -> str:
        """Shared by all worktrees of the clone, and safe from `git clean`."""
        return os.path.join(self.common_dir, "repotector")

    @property
    def cache_dir(self) -> str:
        """Everything here can be deleted at any time."""
        return os.path.join(self.state_dir, "cache")
