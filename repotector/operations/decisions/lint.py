"""What is wrong with the record files."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from repotector.base.text import count, one_line, show_path
from repotector.decisions.evidence import lost_evidence
from repotector.decisions.likeness import lookalikes
from repotector.decisions.links import successors
from repotector.decisions.record import CONFIRMED, GOTCHA, REJECTED, Problem, Record
from repotector.decisions.staleness import dead_paths
from repotector.intent.globs import fold_name
from repotector.operations.decisions.entries import within_budget
from repotector.workspace.records import open_records, paths_on_disk
from repotector.workspace.workspace import Workspace


class Linted(NamedTuple):
    checked: int
    problems: list[Problem]
    warnings: Sequence[Problem] = ()
    noun: str = "record"

    @property
    def exit_status(self) -> int:
        return int(bool(self.problems))

    def text(self) -> str:
        found = count(len(self.problems), "problem") if self.problems else "no problems"
        lines = [
            f"{level}: {show_path(each.path)}: {one_line(each.message, 300)}"
            for level, group in (("error", self.problems), ("warning", self.warnings))
            for each in group
        ]
        verdict = "fail" if self.problems else "pass"
        heading = f"lint: {verdict} ({found} in {count(self.checked, self.noun)})"
        return "\n".join([heading, *within_budget(lines)])

    def data(self) -> dict[str, Any]:
        return {
            "checked": self.checked,
            "problems": [each.data() for each in self.problems],
            "warnings": [each.data() for each in self.warnings],
        }


def lint_records(workspace: Workspace) -> Linted:
    """Errors for what keeps a record from working, and warnings for what looks unintended."""
    root, all_paths = workspace.repo.root, paths_on_disk(workspace)
    index = open_records(workspace)
    records = index.records()
    own = [record for record in records if not record.branch and record.status != REJECTED]
    problems = [*index.problems, *_clashes(own)]
    warnings = [Problem(one.path, f"{verb} {other.id}") for one, other, verb in lookalikes(records)]
    for record in (each for each in own if each.is_live):
        dead = (*dead_paths(root, record, all_paths), *lost_evidence(root, record))
        problems += (Problem(record.path, reason) for reason in dead)
        warnings += [Problem(record.path, note) for note in _warnings(record)]
    return Linted(len(own), sorted(problems), sorted(warnings))


def _clashes(records: Sequence[Record]) -> Iterator[Problem]:
    taken = Counter(fold_name(each.id) for each in records)
    by_id = {each.id: each for each in records}
    for record in records:
        if taken[fold_name(record.id)] > 1:
            yield Problem(record.path, f'another record has the id "{record.id}" too')
        if record.superseded_by and record.id in successors(record, by_id):
            yield Problem(record.path, "it is superseded in a circle, so none of them binds")


def _warnings(record: Record) -> Iterator[str]:
    yield from record.notes
    yield from (f"{show_path(old)} is followed to {show_path(new)}" for old, new in record.moved)
    if record.date and not record.sortable_date:
        yield f'the date "{record.date}" is ambiguous or no date; write it as YYYY-MM-DD'
    if record.kind == GOTCHA and not record.scope:
        yield "a gotcha with no scope is brought up by no edit"
    if record.on_read and not record.gates_edits and record.status == CONFIRMED:
        yield '"on_read" does nothing unless the record blocks'
