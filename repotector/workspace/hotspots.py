"""The files that keep changing."""

from __future__ import annotations

from collections import Counter

from repotector.atlas.classify import SOURCE
from repotector.git.history import recent_changes
from repotector.git.process import GitError
from repotector.workspace.workspace import Workspace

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
