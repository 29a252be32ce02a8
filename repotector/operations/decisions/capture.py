"""Writes new records. What an agent writes is always a candidate."""

from __future__ import annotations

import datetime
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from repotector.base.scrubbing import scrubbed_line
from repotector.base.text import fitting, one_line, show_path
from repotector.decisions.likeness import lookalikes
from repotector.decisions.proposal import Draft, Proposal
from repotector.decisions.record import CANDIDATE, CONFIRMED, GOTCHA, OKF, Record
from repotector.decisions.staleness import dead_paths
from repotector.decisions.store import write_record
from repotector.decisions.writing import file_name, render
from repotector.operations.decisions.drafts import record_of
from repotector.operations.decisions.keeping import keep_with_work
from repotector.operations.decisions.view import after_change
from repotector.register.events import DECISION
from repotector.workspace.records import layout_of, open_records, paths_on_disk
from repotector.workspace.register_access import find_visit, record_event
from repotector.workspace.workspace import Workspace


class Captured(NamedTuple):
    records: list[Record]
    notes: list[str]

    @property
    def ids(self) -> list[str]:
        return [record.id for record in self.records]

    def lines(self) -> list[str]:
        written = (f"recorded: {r.id} [{r.label()}] in {show_path(r.path)}" for r in self.records)
        return fitting([*written, *(one_line(note, 300) for note in self.notes)], 5000)

    def text(self) -> str:
        waiting = [record.id for record in self.records if record.status == CANDIDATE]
        step = (
            "Commit it with your work. It warns from now on, "
            "and binds after a person's `repotector decisions promote {}`."
        )
        return "\n".join([*self.lines(), *map(step.format, waiting)])

    def data(self) -> dict[str, Any]:
        rows = [{"id": r.id, "path": r.path, "status": r.status} for r in self.records]
        return {**(rows[0] if len(rows) == 1 else {}), "records": rows, "notes": self.notes}


def record_decisions(
    workspace: Workspace,
    drafts: Sequence[Draft],
    *,
    who: str = "",
    visit: str = "",
    confirm: bool = False,
) -> Captured:
    """Writes a record for each draft that is not there already, once all are found sound."""
    known = open_records(workspace).records()
    visitor = find_visit(workspace, visit) if visit else None
    date = datetime.date.today().isoformat()
    author = scrubbed_line(who or (visitor.who if visitor else ""), 80)
    status = CONFIRMED if confirm else CANDIDATE
    unsigned = [record_of(workspace, each, known) for each in drafts]
    new = [each._replace(status=status, date=date, author=author) for each in unsigned]
    paths = []
    for record in new:
        repeated = next((each.path for each in known if _is_repeat(record, each)), "")
        paths.append(
            repeated
            or write_record(
                workspace.root, layout_of(workspace), record, file_name(record.rule, render(record))
            )
        )
    fresh = sorted(set(paths).difference(each.path for each in known))
    if fresh and visitor and visitor.is_open and visitor.worktree == workspace.root:
        keep_with_work(workspace, visitor, fresh)
    records = after_change(workspace)
    written = [record for path in paths for record in records if record.path == path]
    for record in written:
        data = {"action": "record", "record": record.id, "chose": one_line(record.rule)}
        record_event(workspace, DECISION, data, visit)
    return Captured(written, list(_notes(workspace, written, records)))


def propose(workspace: Workspace, proposal: Proposal, visit: str) -> Captured:
    """Records a candidate in the name of the visit's agent."""
    draft = Draft(**proposal.model_dump(include=set(Proposal.model_fields)))
    return record_decisions(workspace, [draft], visit=visit)


def _is_repeat(new: Record, old: Record) -> bool:
    """Whether an existing record says exactly the same, as when a call is retried."""
    is_ours = old.format == OKF and not old.branch and old.status in (new.status, CONFIRMED)
    redated = old._replace(date=new.date, author=new.author)
    return is_ours and old.rule == new.rule and render(redated) == render(new)


def _notes(
    workspace: Workspace, written: Sequence[Record], records: Sequence[Record]
) -> Iterable[str]:
    by_id = {record.id: record for record in records}
    all_paths = paths_on_disk(workspace)
    for record in written:
        yield from (f"warning: {record.id} {note}" for note in record.notes)
        dead = dead_paths(workspace.repo.root, record, all_paths)
        yield from (f"warning: in the scope of {record.id}, {reason}" for reason in dead)
        for old in (by_id[each] for each in record.supersedes):
            stays = f"{old.id} stays in force until a person promotes {record.id}"
            yield stays if old.is_live else f"superseded: {old.id}"
        if record.kind == GOTCHA and not record.scope:
            yield f"warning: {record.id} names no paths, so no edit will bring it up"
    for new, old, verb in lookalikes(written, [each for each in records if each not in written]):
        yield f"warning: {new.id} {verb} {old.id}; both are kept"
