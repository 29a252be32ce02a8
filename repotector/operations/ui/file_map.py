"""The files as a map: their sizes, and what colours them."""

from __future__ import annotations

from collections import Counter
from typing import Any

from repotector.atlas.classify import DOCS, SOURCE, TEST
from repotector.atlas.files import File
from repotector.git.history import is_shallow, recent_changes
from repotector.intent.zones import inside
from repotector.operations.ui.people import at_work
from repotector.visits.presence import occupants
from repotector.workspace.workspace import Workspace

_LEAST_AREA = 5
_MOST_AREA_OF_DATA = 20


def files(workspace: Workspace) -> dict[str, Any]:
    """Each row is a path, its kind, its lines and its area on the map."""
    return {"files": [(f.path, f.kind, f.lines, _area(f)) for f in on_the_map(workspace)]}


def on_the_map(workspace: Workspace) -> list[File]:
    excluded = workspace.intent.excluded
    return [file for file in workspace.atlas.files() if file.path not in excluded]


def _area(file: File) -> int:
    """Data and generated files can outweigh all the code, so they are drawn small."""
    is_written = file.kind in (SOURCE, TEST, DOCS)
    return max(_LEAST_AREA, file.lines if is_written else min(file.lines, _MOST_AREA_OF_DATA))


def claims(workspace: Workspace) -> dict[str, Any]:
    present = occupants(workspace)
    paths = [file.path for file in on_the_map(workspace)] if present else []
    holders = [
        {**at_work(workspace, each), "claimed": inside([c.zone for c in each.claims], paths)}
        for each in present
    ]
    return {"holders": holders}


def churn(workspace: Workspace) -> dict[str, Any]:
    commits = recent_changes(workspace.repo)
    changes = Counter(path for paths in commits for path in paths)
    shallow = is_shallow(workspace.repo)
    return {"commits": len(commits), "shallow": shallow, "changes": list(changes.items())}
