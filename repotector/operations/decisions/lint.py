"""What is wrong with the record files."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from repotector.base.text import count, one_line, show_path
from repotector.decisions.evidence import lost_evidence
from repotector.decisions.likeness import lookalikes
from repotector.decisions.links import link, successors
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
    index = open_records(workspace)
    records = index.records()
    own = _own(records)
    problems = [*index.problems, *_clashes(own), *_dead_references(workspace, own)]
    warnings = [Problem(one.path, f"{verb} {other.id}") for one, other, verb in lookalikes(records)]
    warnings += (Problem(r.path, note) for r in own if r.is_live for note in _warnings(r))
    return Linted(len(own), sorted(problems), sorted(warnings))


def problems_with(workspace: Workspace, path: str, held: Sequence[Record]) -> list[Problem]:
    """The errors that `lint_records` would find in the file at `path`, if it held these records."""
    ids = {record.id for record in held}
    others = [
        # What the file's present text supersedes is no part of the question.
        other._replace(superseded_by=tuple(set(other.superseded_by) - ids))
        for other in open_records(workspace).records()
        if other.path != path
    ]
    linked, dangling = link([*others, *held])
    own = _own(linked)
    dead = _dead_references(workspace, [record for record in own if record.path == path])
    return [each for each in (*dangling, *_clashes(own), *dead) if each.path == path]


def _own(records: Sequence[Record]) -> list[Record]:
    return [record for record in records if not record.branch and record.status != REJECTED]


def _dead_references(workspace: Workspace, records: Sequence[Record]) -> Iterator[Problem]:
    root, all_paths = workspace.repo.root, paths_on_disk(workspace)
    for record in (each for each in records if each.is_live):
        dead = (*dead_paths(root, record, all_paths), *lost_evidence(root, record))
        yield from (Problem(record.path, reason) for reason in dead)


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
