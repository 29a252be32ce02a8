"""Uncommitted work that was lately wiped, and that `rescue` can put back."""

from __future__ import annotations

import os
import time
from collections.abc import Sequence
from contextlib import closing

from repotector.base.text import count, show_path, some
from repotector.operations.now.need import LOST, Need, command_line
from repotector.rescue import copies
from repotector.rescue.copies import CURRENT, GONE, Copy
from repotector.rescue.losses import is_wiped, nowhere_else
from repotector.rescue.store import Store
from repotector.workspace.workspace import Workspace

_HOUR = 3600 * 1_000_000_000
# Most files that go are meant to, so those are raised only briefly. `rescue` lists them for longer.
_RAISED_FOR, _WITH_WORKTREE_FOR = _HOUR, 24 * _HOUR
_MOST_IDS = 5


def lost_lately(workspace: Workspace) -> list[Need]:
    """One need for each deleted worktree, and one for all that went from the others."""
    repo, now = workspace.repo, time.time_ns()
    condition = "digest != '' AND fate IN (?, ?) AND MAX(saved, ended) > ?"
    with closing(Store(workspace.location)) as store:
        recent = copies.select(store, condition, CURRENT, GONE, now - _WITH_WORKTREE_FOR)
        deleted = {root for root in {copy.worktree for copy in recent} if not os.path.isdir(root)}
        raised = [
            c for c in recent if c.worktree in deleted or now - (c.ended or now) < _RAISED_FOR
        ]
        lost = [copy for copy in nowhere_else(store, repo, raised) if is_wiped(store, repo, copy)]
    groups: dict[str, dict[tuple[str, str], Copy]] = {}
    for copy in lost:
        root = copy.worktree if copy.worktree in deleted else ""
        groups.setdefault(root, {})[copy.worktree, copy.path] = copy
    return [_need(root, list(latest.values())) for root, latest in groups.items()]


def _need(deleted_root: str, lost: Sequence[Copy]) -> Need:
    files = count(len(lost), "uncommitted file")
    title = f"{files} went from disk"
    if deleted_root:
        title = f"The worktree {show_path(os.path.basename(deleted_root))} went, with {files}"
    ids = [copy.id for copy in lost] if len(lost) <= _MOST_IDS and not deleted_root else []
    return Need(
        LOST,
        title,
        "if that was not meant, " + ("put the work back" if ids else "list the saved copies"),
        some([show_path(copy.path) + (f" by {copy.who}" if copy.who else "") for copy in lost]),
        command=command_line("rescue", *ids),
    )
