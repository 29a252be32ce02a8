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
    return {"text": text, "version": review.file_version(data)}


def edit(workspace: Workspace, record: str, text: str, version: str) -> dict[str, Any]:
    """Saves a record's file as the person rewrote it."""
    source(workspace, record)  # What could not be shown whole must not be replaced.
    return review.rewrite(workspace, record, _without_secret(text), version).data()


def restore(workspace: Workspace, path: str, text: str) -> dict[str, Any]:
    return review.restore(workspace, path, _without_secret(text)).data()


def promote(workspace: Workspace, record: str, version: str) -> dict[str, Any]:
    return review.promote(workspace, [_as_shown(workspace, record, version)]).data()


def demote(workspace: Workspace, record: str, version: str) -> dict[str, Any]:
    return review.demote(workspace, [_as_shown(workspace, record, version)]).data()


def reject(workspace: Workspace, record: str, version: str) -> dict[str, Any]:
    return review.reject(workspace, [_as_shown(workspace, record, version)]).data()


def retire(workspace: Workspace, record: str, version: str) -> dict[str, Any]:
    return review.retire(workspace, [_as_shown(workspace, record, version)]).data()


def close_gap(workspace: Workspace, gap: str) -> dict[str, Any]:
    """A gap's words never change, so it has no version."""
    feedback.close_gap(workspace, gap)
    return {"gaps": [gap]}


def _as_shown(workspace: Workspace, record: str, version: str) -> str:
    """The record's id, if it still has the wording and the status that the person has read."""
    found = find_record(open_records(workspace).records(), record)
    if found.version != version:
        raise RepotectorError("the record has changed since it was shown", "read it again")
    return found.id


def _without_secret(text: str) -> str:
    if redact(text) != text:
        raise RepotectorError("it was not saved: the text holds a secret", "take the secret out")
    return text
