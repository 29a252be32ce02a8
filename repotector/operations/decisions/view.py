"""DECISIONS.md, the generated view of the records."""

from __future__ import annotations

import re
from collections.abc import Sequence

from repotector.base.text import one_line
from repotector.decisions.record import CANDIDATE, CONFIRMED, CONTRACT, RETIRED, SUPERSEDED, Record
from repotector.workspace.records import open_records
from repotector.workspace.views import write_root_view
from repotector.workspace.workspace import Workspace

_GROUPS = {
    "In force": (CONFIRMED,),
    "Unconfirmed": (CANDIDATE,),
    "No longer binding": (SUPERSEDED, RETIRED),
}


def write_decisions_view(workspace: Workspace) -> str | None:
    """Writes DECISIONS.md and gives its path, unless there is no record."""
    return _write(workspace, open_records(workspace).records())


def after_change(workspace: Workspace, replaced: Sequence[Record] = ()) -> list[Record]:
    """Updates what follows from record files just written, and gives the records as they are."""
    workspace.forget_files()
    records = open_records(workspace).records()
    _write(workspace, records)
    # The read hook comes and goes with the records that ask for it.
    if workspace.is_set_up and any(record.on_read for record in (*records, *replaced)):
        from repotector.workspace.wiring import update_wiring

        update_wiring(workspace)
    return records


def _write(workspace: Workspace, records: Sequence[Record]) -> str | None:
    lines = ["# Decisions"]
    shown = [each for each in records if each.kind != CONTRACT and not each.is_unseen_lead]
    for title, statuses in _GROUPS.items():
        group = [each for each in shown if each.status in statuses]
        lines += ["", f"## {title}"] if group else []
        for record in sorted(group, key=lambda each: each.sortable_date, reverse=True):
            lines += ["", f"### {_text(record.title)}", "", *_facts(record)]
    return write_root_view(workspace, "DECISIONS.md", "\n".join([*lines, ""])) if records else None


def _facts(record: Record) -> list[str]:
    facts = [
        ("Rule", record.rule),
        ("Why", record.reason),
        *(
            ("Rejected", f"{option}: {why}" if why else option)
            for option, why, _ in record.rejected
        ),
        ("Scope", ", ".join(record.scope)),
        *(("Note", note) for note in record.notes),
        ("Standing", ", ".join(filter(None, (record.label(), record.date, record.author)))),
        ("File", record.path),
    ]
    return [f"- **{name}:** {_text(fact)}" for name, fact in facts if fact]


def _text(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>&|~]", r"\\\g<0>", one_line(text, 1000))
