"""Creates a repository's first records, from its comments and history or from mati's export."""

from __future__ import annotations

import os
from collections.abc import Sequence
from itertools import islice, zip_longest
from typing import Any, NamedTuple

from repotector.base.errors import RepotectorError
from repotector.base.paths import join
from repotector.base.scrubbing import scrubbed_line
from repotector.base.text import count, show_path
from repotector.decisions import mining
from repotector.decisions.layout import name_of
from repotector.decisions.readers.mati import read_mati
from repotector.decisions.record import FormatError, Problem, Record
from repotector.decisions.store import nearest_base, write_record
from repotector.decisions.writing import file_name
from repotector.git.history import is_shallow, recent_commits
from repotector.operations.decisions.entries import Entry, problem_lines, within_budget
from repotector.operations.decisions.view import after_change
from repotector.register.events import DECISION
from repotector.workspace.records import layout_of, open_records
from repotector.workspace.register_access import record_event
from repotector.workspace.workspace import Workspace

_COMMITS_MINED = 5000
_MINED_KINDS = ("source", "test", "config", "docs")
_EXPORT_LIMIT = 200_000_000


class Gathered(NamedTuple):
    verb: str
    records: list[Record]
    known: int
    notes: Sequence[str] = ()
    problems: Sequence[Problem] = ()

    @property
    def exit_status(self) -> int:
        return int(bool(self.problems))

    def text(self) -> str:
        blocks = within_budget(["\n".join(Entry(record).lines(160)) for record in self.records])
        heading = (
            f"{self.verb}: {count(len(self.records), 'record')} ({self.known:,} known already)"
        )
        return "\n".join([heading, *blocks, *self.notes, *problem_lines(self.problems)])

    def data(self) -> dict[str, Any]:
        return {
            "records": [Entry(record).data() for record in self.records],
            "known": self.known,
            "problems": [each.data() for each in self.problems],
        }


def suggest(workspace: Workspace, limit: int, *, write: bool = True) -> Gathered:
    """Suggest candidate records, taking the best leads of each kind in turn.

    One that was promoted or rejected before is not suggested again.
    """
    atlas, excluded = workspace.atlas, workspace.intent.excluded
    layout = layout_of(workspace)
    files = [f for f in atlas.files() if f.kind in _MINED_KINDS and f.path not in excluded]
    existing = {file.path for file in files if not layout.place_of(file.path)}
    commits = recent_commits(workspace.repo, _COMMITS_MINED)
    sources = (
        mining.from_comments(atlas, [f.path for f in files if f.kind in ("source", "config")]),
        mining.from_reverts(commits, existing),
        mining.from_cochanges(commits, existing),
    )
    leads = [lead for turn in zip_longest(*sources) for lead in turn if lead]
    named = ((lead, file_name(scrubbed_line(lead.rule), lead.rule)) for lead in leads)
    gathered = _add_new(workspace, "suggested", list(islice(named, limit)), write)
    notes = []
    if len(leads) > limit:
        notes.append(f"{len(leads) - limit:,} weaker leads are left; raise --limit")
    if is_shallow(workspace.repo):
        notes.append("incomplete: this clone is shallow")
    if gathered.records:
        step = "Agents see only those that you `repotector decisions promote`; `reject` the rest."
        notes.append(step if write else "Nothing was written.")
    return gathered._replace(notes=notes)


def import_mati(workspace: Workspace, file: str) -> Gathered:
    """Writes the records of mati's export. A second import of it changes nothing."""
    source = os.path.join(workspace.folder, file)
    if os.path.getsize(source) > _EXPORT_LIMIT:
        raise RepotectorError(f"{show_path(file)} is over {_EXPORT_LIMIT:,} bytes")
    try:
        with open(source, "rb") as stream:
            records, problems = read_mati(file, stream.read())
    except FormatError as error:
        raise RepotectorError(f"{show_path(file)}: {error}", "make it with `mati export`") from None
    named = [(each, file_name(each.id.partition(":")[2], each.id)) for each in records]
    return _add_new(workspace, "imported", named, write=True)._replace(problems=problems)


def _add_new(
    workspace: Workspace, verb: str, named: Sequence[tuple[Record, str]], write: bool
) -> Gathered:
    index = open_records(workspace)
    known = {name_of(r.path) for r in index.records()} | {name_of(p.path) for p in index.problems}
    new = []
    for found, name in named:
        if name not in known:
            known.add(name)
            base = nearest_base(workspace.root, layout_of(workspace), found.scope or [""])
            record = _without_secrets(found)._replace(id=join(base, name), base=base)
            new.append(
                record._replace(
                    path=write_record(workspace.root, layout_of(workspace), record, name)
                    if write
                    else ""
                )
            )
    if new and write:
        after_change(workspace)
        record_event(workspace, DECISION, {"action": verb, "count": len(new)})
    return Gathered(verb, new, len(named) - len(new))


def _without_secrets(record: Record) -> Record:
    """The record with its secrets redacted.

    A quote must stay exact, so one with a secret is dropped.
    """
    evidence = [
        (path, quote)
        for path, quote in record.evidence
        if scrubbed_line(quote, 500) == " ".join(quote.split())
    ]
    return record._replace(
        rule=scrubbed_line(record.rule, 2000),
        reason=scrubbed_line(record.reason, 4000),
        sources=tuple(scrubbed_line(each, 500) for each in record.sources),
        evidence=tuple(evidence),
    )
