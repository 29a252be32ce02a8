"""The decisions with their use so far, and a record's file for a person to edit."""

from __future__ import annotations

from collections import defaultdict
from typing import Any

from repotector.base.errors import RepotectorError
from repotector.base.files import read_inside
from repotector.base.secrets import redact
from repotector.base.text import decode, show_path
from repotector.decisions.record import CONTRACT, OKF
from repotector.operations.decisions import feedback, review
from repotector.operations.decisions.entries import Entry
from repotector.operations.decisions.stats import record_stats
from repotector.workspace.records import find_record, open_records
from repotector.workspace.workspace import Workspace


def records(workspace: Workspace) -> dict[str, Any]:
    library, stats = open_records(workspace), record_stats(workspace)
    ratings = defaultdict(list)
    for event in feedback.events_of(workspace, feedback.RATED):
        for name, score in event.data["ratings"].items():
            ratings[name].append(score)
    rows = [
        {
            **Entry(record, stats.stale.get(record.id, ())).data(),
            "editable": record.format == OKF and not record.branch,
            "served": stats.served.get(record.id, 0),
            "enforced": stats.enforced.get(record.id, 0),
            "ratings": ratings[record.id],
        }
        for record in sorted(library.records(), key=lambda each: each.sortable_date, reverse=True)
        if record.kind != CONTRACT
    ]
    return {
        "records": rows,
        "gaps": [gap._asdict() for gap in stats.gaps],
        "problems": [problem.data() for problem in library.problems],
    }


def source(workspace: Workspace, record: str) -> dict[str, Any]:
    found = find_record(open_records(workspace).records(), record)
    data = read_inside(workspace.repo.root, found.path) or b""
    text = decode(data)
    if redact(text) != text or not data.endswith(text.encode()):
        raise RepotectorError(
            f"{show_path(found.path)} holds a secret, or bytes that are not UTF-8",
            "change it in your editor",
        )
    return {"text": text, "version": found.version}


def edit(workspace: Workspace, record: str, text: str, version: str) -> dict[str, Any]:
    """Saves a record's file as the person rewrote it."""
    if redact(text) != text:
        raise RepotectorError("it was not saved: the text holds a secret", "take the secret out")
    source(workspace, record)  # What could not be shown whole must not be replaced.
    return review.rewrite(workspace, record, text, version).data()


def promote(workspace: Workspace, record: str, version: str) -> dict[str, Any]:
    """Only in the wording that the person has read."""
    if find_record(open_records(workspace).records(), record).version != version:
        raise RepotectorError("the record has changed since it was shown", "read it again")
    return review.promote(workspace, [record]).data()


def reject(workspace: Workspace, record: str) -> dict[str, Any]:
    return review.reject(workspace, [record]).data()


def retire(workspace: Workspace, record: str) -> dict[str, Any]:
    return review.retire(workspace, [record]).data()
