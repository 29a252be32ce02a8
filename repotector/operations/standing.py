"""How a repository stands over time: the files that keep changing, and its records."""

from __future__ import annotations

from collections import Counter

from repotector.atlas.classify import SOURCE
from repotector.git.history import recent_changes
from repotector.git.process import GitError
from repotector.memory.index import open_index
from repotector.memory.record import CONTRACT, Record
from repotector.operations.decisions.lookup import all_bases, layout_of
from repotector.operations.surface import ledger_of, worktree_state
from repotector.operations.workspace import Workspace

_FEWEST_COMMITS = 2


def hotspots(workspace: Workspace) -> dict[str, int]:
    """Source files by the number of recent commits that touched them, most first."""
    try:
        touches = Counter(path for paths in recent_changes(workspace.repo) for path in paths)
    except GitError:
        return {}  # A clone without trees cannot say what its commits touched.
    busy = [path for path, commits in touches.most_common() if commits >= _FEWEST_COMMITS]
    excluded = workspace.intent.excluded
    files = (file for file in workspace.atlas.files(busy) if file.kind == SOURCE and file.lines)
    return {file.path: touches[file.path] for file in files if file.path not in excluded}


def own_records(workspace: Workspace) -> list[Record]:
    """The live decisions, conventions and gotchas of this worktree."""
    layout, state = layout_of(workspace), worktree_state(workspace)
    bases = ledger_of(workspace).kept("bases", state, lambda: all_bases(workspace, layout))
    records = open_index(workspace.repo.location, layout, bases).records()
    return [each for each in records if each.is_live and not each.branch and each.kind != CONTRACT]
