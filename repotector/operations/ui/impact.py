"""What one file touches: its blast radius, its tests and the records that govern it."""

from __future__ import annotations

import time
from collections.abc import Callable, Sequence
from typing import Any

from repotector.atlas.blast import dependent_steps
from repotector.decisions import ranking
from repotector.decisions.index import Index
from repotector.decisions.record import CONTRACT, Record
from repotector.operations.blast_radius.radius import blast_radius
from repotector.operations.ui.file_map import on_the_map
from repotector.workspace.records import open_records
from repotector.workspace.workspace import Workspace

# Tracing every file's tests would take a large repository's export from seconds to hours.
_TRACING_SECONDS = 5


def impact(workspace: Workspace, path: str) -> dict[str, Any]:
    records = _governing(open_records(workspace))(path)
    return {**_traced(workspace, path), "decisions": list(map(_record_data, records))}


def every_impact(workspace: Workspace) -> dict[str, Any]:
    """What `impact` would give for each file, for a copy with no server behind it.

    The changed and the most imported files are `traced` in full. For the others, the page finds the
    dependents by following `first` and then `onward` importers, and shows no tests. Files are given
    by their row on the map; excluded ones, which imports may pass through, come after those.
    """
    atlas, changed = workspace.atlas, workspace.snapshot.changes
    shown = [file.path for file in on_the_map(workspace)]
    rows = _numbered([*shown, *(file.path for file in atlas.files())])
    importers = atlas.importers_of()
    steps = list(dependent_steps(atlas, rows))
    order = sorted(shown, key=lambda path: (path not in changed, -len(importers.get(path, ()))))
    traced = _trace_some(workspace, order)
    governing = list(map(_governing(open_records(workspace)), shown))
    records = {(each.id, each.path): each for found in governing for each in found}
    numbers = {key: number for number, key in enumerate(records)}
    return {
        "traced": [(rows[path], data) for path, data in traced.items()],
        # A change can strand files whose imports no longer lead to it, and only tracing finds them.
        "unknown": [rows[path] for path in shown if path in changed and path not in traced],
        "onward": [sorted(map(rows.__getitem__, onward)) for _, onward in steps],
        "first": [
            (row, sorted(map(rows.__getitem__, first)))
            for row, (first, onward) in enumerate(steps)
            if first != onward
        ],
        "records": list(map(_record_data, records.values())),
        "decisions": [[numbers[each.id, each.path] for each in found] for found in governing],
    }


def _numbered(paths: Sequence[str]) -> dict[str, int]:
    return {path: number for number, path in enumerate(dict.fromkeys(paths))}


def _trace_some(workspace: Workspace, paths: Sequence[str]) -> dict[str, dict[str, Any]]:
    traced, end = {}, time.process_time() + _TRACING_SECONDS
    for path in paths:
        if time.process_time() >= end:
            break
        traced[path] = _traced(workspace, path)
    return traced


def _traced(workspace: Workspace, path: str) -> dict[str, Any]:
    radius, file = blast_radius(workspace, [path]).data(), workspace.atlas.file(path)
    found = {key: radius[key] for key in ("dependents", "tests", "incomplete")}
    return {**found, "purpose": file and file.purpose}


def _governing(library: Index) -> Callable[[str], list[Record]]:
    """A function that gives the records of `decisions list --paths` for a file."""
    # The index finds records by their scope, so these must be tried on every file.
    unindexed = [r for r in library.records() if r.is_live and (r.kind == CONTRACT or not r.scope)]

    def records_on(path: str) -> list[Record]:
        hits = ranking.rank([*library.covering(path), *unindexed], "", [path], {})
        return [hit.record for hit in hits if hit.tier >= ranking.EVERYWHERE]

    return records_on


def _record_data(record: Record) -> dict[str, Any]:
    named = {key: getattr(record, key) for key in ("id", "title", "status", "kind")}
    return {**named, "isGeneral": not record.scope}
