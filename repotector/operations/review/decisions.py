"""The records that a branch made or changed, and the standing ones that cover its files."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from repotector.atlas.file_view import ADDED, EDITED, REMOVED
from repotector.decisions.layout import bases_of
from repotector.decisions.record import CONFIRMED, Record
from repotector.decisions.scope import closeness
from repotector.decisions.stored import stored_index, stored_layout
from repotector.git.snapshot import Snapshot
from repotector.operations.review.branch import Branch

APPLIES = "applies"
_MOST_PATHS = 200


class Decision(NamedTuple):
    id: str
    title: str
    status: str
    path: str
    change: str
    """What the branch did to the record, or APPLIES if it only changed files in its scope."""
    files: Sequence[str] = ()
    """The changed files in its scope."""


def decisions_of(branch: Branch) -> list[Decision]:
    layout = stored_layout(branch.repo, branch.snapshot, branch.workspace.intent)

    touched = {place.base for path in branch.changes if (place := layout.place_of(path))}
    tops = {location.partition("/")[0] for location in layout.locations()}
    # Git is slow to list many paths, and few folders keep records.
    bases = [
        base
        for base in bases_of(branch.changes)
        if base in touched or not tops.isdisjoint(branch.code.atlas.children(base))
    ]

    def records(snapshot: Snapshot) -> dict[str, Record]:
        index = stored_index(branch.repo, snapshot, layout, bases)
        return {record.id: record for record in index.records()}

    now = records(branch.snapshot)
    before = records(branch.since) if touched else now
    found = []
    for name, record in (before | now).items():
        files = [path for path in branch.paths[:_MOST_PATHS] if closeness(record, path)]
        if name not in now or name not in before:
            change = ADDED if name in now else REMOVED
        elif before[name].version != record.version:
            change = EDITED
        elif files and record.status == CONFIRMED:
            change = APPLIES
        else:
            continue
        found.append(Decision(name, record.title, record.status, record.path, change, files))
    return sorted(found, key=lambda each: (REMOVED, EDITED, ADDED, APPLIES).index(each.change))
