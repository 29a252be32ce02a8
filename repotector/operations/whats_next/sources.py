"""Suggestions that follow from the files and records, so that each goes once its cause has."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from repotector.atlas.blob_cache import Scan
from repotector.base.secrets.paths import safe_path, safe_place
from repotector.base.text import count, one_line, some
from repotector.decisions.record import Record
from repotector.dna.clause import AUTHORED, DOCS, MISSING, Clause, safe_text, stable_id
from repotector.languages.extraction import PARSE_LIMIT
from repotector.languages.registry import CODE, LANGUAGES
from repotector.languages.todos import todos_in
from repotector.operations.decisions.feedback import open_gaps
from repotector.operations.whats_next.suggestion import CERTAIN, DERIVED, WEAK, Suggestion
from repotector.visits.briefing import quoted
from repotector.workspace.records import staleness
from repotector.workspace.surface import ledger_of
from repotector.workspace.workspace import Workspace

_TODOS = Scan("todos", todos_in, limit=PARSE_LIMIT)
_HOTTEST = 30
LINE_BUDGET = "line-budget"


class _Todo(NamedTuple):
    path: str
    line: int
    words: str


def of_gap(clause: Clause) -> Suggestion:
    """A suggestion to build what a missing or partial clause lacks."""
    lacks = safe_text(some(clause.unresolved))
    verb = "Build" if clause.status == MISSING else "Finish"
    title = f"{verb} {quoted(clause.text, 140)}: lacks {lacks}"
    confidence = CERTAIN if clause.provenance == AUTHORED else DERIVED
    if clause.origin == DOCS:
        title, confidence = f"The docs name what the code lacks: {lacks}", WEAK
    evidence = {"clause": clause.id, "status": clause.status, "provenance": clause.provenance}
    place = {"file": clause.file, "line": clause.line or None}
    citation = f"{clause.id}, {clause.place}"
    return Suggestion(clause.id, "dna_coverage", title, citation, evidence | place, confidence)


def debt_in(workspace: Workspace, hot: Mapping[str, int]) -> Iterator[Suggestion]:
    """A suggestion for each of the most often changed files that has debt."""
    from repotector.operations.gates.uncommitted import judge_worktree

    debt = judge_worktree(workspace).verdict.debt if hot and workspace.is_set_up else []
    for path, commits in list(hot.items())[:_HOTTEST]:
        if findings := [each for each in debt if each.path == path]:
            first, *others = sorted(findings, key=lambda each: each.gate == LINE_BUDGET)
            more = f" (and {len(others):,} more)" if others else ""
            yield Suggestion(
                stable_id("NEXT", "debt", path),
                "debt",
                f"Pay debt in {safe_path(path)}: {one_line(first.reason)}{more}",
                f"{first.gate} at {first.place}, {count(commits, 'recent commit')}",
                {"file": path, "line": first.line, "gate": first.gate, "commits": commits},
            )


def stale(workspace: Workspace, records: Sequence[Record]) -> Iterator[Suggestion]:
    """A suggestion to review each record that the code has moved on from."""
    reasons = staleness(workspace, records) if records else {}
    for record in (each for each in records if each.id in reasons):
        yield Suggestion(
            stable_id("NEXT", "record", record.id),
            "stale_record",
            f"Review the record {one_line(record.id)}: {one_line(reasons[record.id][0])}",
            safe_path(record.path),
            {"record": record.id, "file": record.path, "reasons": reasons[record.id]},
        )


def todos(workspace: Workspace, hot: Mapping[str, int]) -> Iterator[Suggestion]:
    """A suggestion for each TODO comment: FIXMEs first, then those in the files that change
    most."""
    languages = {each.name for each in LANGUAGES if each.role == CODE}
    excluded = workspace.intent.excluded
    found = ledger_of(workspace).scanned(_TODOS, languages)
    paths = sorted((path for path in found if path not in excluded), key=lambda p: -hot.get(p, 0))
    notes = [_Todo(path, line, words) for path in paths for line, words in found[path]]
    for path, line, words in sorted(notes, key=lambda note: not note.words.startswith("FIXME")):
        name = stable_id("NEXT", path, words)
        citation = safe_place(path, line)
        evidence = {"file": path, "line": line}
        yield Suggestion(name, "todo", quoted(words, 160), citation, evidence, WEAK)


def missing_records(workspace: Workspace) -> list[Suggestion]:
    """A suggestion to record each thing that an agent looked for in the decisions and did not
    find."""
    return [
        Suggestion(
            gap.id,
            "record_gap",
            f"Record what an agent looked for and did not find: {quoted(gap.text, 200)}",
            f"{gap.id}, from {one_line(gap.who, 40)}",
            {"gap": gap.id, "who": gap.who},
            WEAK,
        )
        for gap in open_gaps(workspace)
    ]
