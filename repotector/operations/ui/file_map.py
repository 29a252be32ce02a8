"""The files as a map: their sizes, what colours them, and what one of them touches."""

from __future__ import annotations

from collections import Counter
from typing import Any

from repotector.atlas.classify import DOCS, SOURCE, TEST
from repotector.atlas.files import File
from repotector.decisions.index import Index
from repotector.git.history import is_shallow, recent_changes
from repotector.intent.zones import inside
from repotector.operations.blast_radius.radius import blast_radius
from repotector.operations.ui.people import at_work
from repotector.visits.presence import occupants
from repotector.workspace.records import open_records
from repotector.workspace.workspace import Workspace

_LEAST_AREA = 5
_MOST_AREA_OF_DATA = 20


def files(workspace: Workspace) -> dict[str, Any]:
    """Each row is a path, its kind, its lines and its area on the map."""
    return {"files": [(f.path, f.kind, f.lines, _area(f)) for f in _on_the_map(workspace)]}


def _on_the_map(workspace: Workspace) -> list[File]:
    excluded = workspace.intent.excluded
    return [file for file in workspace.atlas.files() if file.path not in excluded]


def _area(file: File) -> int:
    """Data and generated files can outweigh all the code, so they are drawn small."""
    is_written = file.kind in (SOURCE, TEST, DOCS)
    return max(_LEAST_AREA, file.lines if is_written else min(file.lines, _MOST_AREA_OF_DATA))


def claims(workspace: Workspace) -> dict[str, Any]:
    present = occupants(workspace)
    paths = [file.path for file in _on_the_map(workspace)] if present else []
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


def impact(workspace: Workspace, path: str) -> dict[str, Any]:
    radius = blast_radius(workspace, [path]).data()
    file = workspace.atlas.file(path)
    return {
        **{key: radius[key] for key in ("dependents", "tests", "incomplete")},
        "purpose": file and file.purpose,
        "decisions": _decisions_on(open_records(workspace), path),
    }


def every_impact(workspace: Workspace) -> dict[str, Any]:
    """For a copy with no server behind it: each file's importers, by row, and its decisions."""
    rows = {file.path: number for number, file in enumerate(_on_the_map(workspace))}
    importers, library = workspace.atlas.importers_of(), open_records(workspace)
    return {
        "importers": [[rows[p] for p in importers.get(path, ()) if p in rows] for path in rows],
        "decisions": [_decisions_on(library, path) for path in rows],
    }


def _decisions_on(library: Index, path: str) -> list[dict[str, str]]:
    return [{"id": r.id, "title": r.title, "status": r.status} for r in library.covering(path)]
