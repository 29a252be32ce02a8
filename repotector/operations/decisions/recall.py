"""The records that bear on a topic or on some paths, within a budget."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

from repotector.base.errors import RepotectorError
from repotector.base.text import (
    cut_heading,
    fitting,
    n_of_m,
    one_line,
    show_path,
)
from repotector.decisions import ranking
from repotector.decisions.evidence import text_on_disk
from repotector.decisions.index import Index
from repotector.decisions.layout import name_of
from repotector.decisions.links import in_force_for
from repotector.decisions.ranking import Hit
from repotector.decisions.record import CONTRACT, Problem, Record
from repotector.intent.globs import fold_name
from repotector.operations.decisions.entries import DEFAULT_BUDGET, Entry, indented, problem_lines
from repotector.operations.decisions.feedback import SERVED, helpful, note_use
from repotector.workspace.records import find_record, from_root, open_records, staleness
from repotector.workspace.workspace import Workspace

_REPLY_LIMIT = 7500
_SHORTEST_ENTRY = 40
_MOST_GENERAL = 3


class Recalled(NamedTuple):
    entries: list[Entry]
    total: int
    budget: int
    problems: Sequence[Problem] = ()
    is_empty: bool = False
    """Whether nothing is recorded at all."""

    @property
    def ids(self) -> list[str]:
        return [entry.record.id for entry in self.entries[: len(self._blocks())]]

    def _blocks(self) -> list[str]:
        limit = max(60, min(300, self.budget // 9))
        blocks = ["\n".join(entry.lines(limit)) for entry in self.entries]
        first_lines = [block.partition("\n")[0] for block in blocks[:1]]
        return fitting(blocks, self.budget - 100) or first_lines

    def lines(self) -> list[str]:
        """The records as lines to include in another answer. The list is empty if none applies."""
        blocks = self._blocks()
        heading = cut_heading(
            "Records that apply", len(blocks), self.total, "decisions_query has more"
        )
        return [heading, *"\n".join(blocks).split("\n")] if blocks else []

    def text(self) -> str:
        blocks = self._blocks()
        heading = f"records: {self.total:,}"
        if len(blocks) < self.total:
            heading = (
                f"records: {n_of_m(len(blocks), self.total)} (narrow by topic or paths for more)"
            )
        if self.is_empty:
            heading += " (start with `repotector decisions add` or `repotector decisions suggest`)"
        return "\n".join([heading, *blocks, *problem_lines(self.problems)])

    def data(self) -> dict[str, Any]:
        return {
            "records": [entry.data() for entry in self.entries],
            "total": self.total,
            "problems": [each.data() for each in self.problems],
        }


class Shown(NamedTuple):
    entry: Entry
    source: str
    """A contract's file, which says more than any summary."""

    def text(self) -> str:
        lines = self.entry.in_full()
        if self.source:
            lines = [lines[0], f"Only `repotector verify` runs it: {indented(self.source, 5000)}"]
        shown = fitting(lines, _REPLY_LIMIT)
        rest = one_line(f"The rest is in {show_path(self.entry.record.path)}.", 400)
        return "\n".join(shown if len(shown) == len(lines) else [*shown, rest])

    def data(self) -> dict[str, Any]:
        return self.entry.data() | ({"source": self.source} if self.source else {})


def query_records(
    workspace: Workspace,
    topic: str = "",
    paths: Sequence[str] = (),
    *,
    statuses: Sequence[str] = (),
    kind: str = "",
    budget: int = DEFAULT_BUDGET,
    complete: bool = False,
    visit: str = "",
) -> Recalled:
    """The live records that match, or those of `statuses`. With `complete`, `data()` has all.

    The agent of a `visit` is not given mined candidates.
    """
    index = open_records(workspace)
    paths = [from_root(workspace, each) for each in paths]
    hits = _ranked(workspace, index, topic, paths, statuses)
    if paths:
        least = ranking.EVERYWHERE
    else:
        least = ranking.ON_TOPIC if topic.strip() else ranking.UNRELATED
    found = [hit.record for hit in hits if hit.tier >= least and kind in ("", hit.record.kind)]
    found = [record for record in found if not (visit and record.is_unseen_lead)]
    recalled = _serve(workspace, index, found, budget, visit, complete)
    return recalled._replace(problems=index.problems, is_empty=not index.record_pages)


def applicable_records(
    workspace: Workspace,
    *,
    paths: Sequence[str] = (),
    topic: str = "",
    visit: str = "",
    budget: int = 1200,
) -> Recalled:
    """The records for a briefing on `paths`. Without paths, the most important records."""
    index = open_records(workspace)
    ranked = _ranked(workspace, index, topic, paths, ())
    hits = [hit for hit in ranked if not hit.record.is_unseen_lead]
    found = [hit.record for hit in hits if hit.tier > ranking.EVERYWHERE or not paths]
    # A document with no scope would otherwise ride along with every path.
    general = (hit.record for hit in hits if hit.tier == ranking.EVERYWHERE and paths)
    found += [record for record in general if not record.is_prose][:_MOST_GENERAL]
    return _serve(workspace, index, found, budget, visit)


def show_record(workspace: Workspace, reference: str, visit: str = "") -> Shown:
    """One record in full. For a file that cannot be read, the error says why."""
    from repotector.base.secrets import redact

    index = open_records(workspace)
    for problem in index.problems:
        if problem.is_fatal and fold_name(name_of(problem.path)) == fold_name(reference):
            raise RepotectorError(one_line(f"{show_path(problem.path)}: {problem.message}", 400))
    records = index.records()
    record = find_record(records, reference)
    (entry,) = _entries(workspace, [record], records)
    note_use(workspace, SERVED, [record.id] if visit else [], visit)
    source = text_on_disk(workspace.repo.root, record.path) if record.kind == CONTRACT else ""
    return Shown(entry, redact(source or ""))


def _entries(
    workspace: Workspace, shown: Sequence[Record], records: Sequence[Record]
) -> list[Entry]:
    stale = staleness(workspace, shown)
    by_id = {record.id: record for record in records}

    def linked(record: Record) -> list[Record]:
        links = (*record.superseded_by, *record.depends_on, *record.related)
        return list({r.id: r for link in links for r in in_force_for(by_id[link], by_id)}.values())

    return [Entry(record, stale.get(record.id, ()), linked(record)) for record in shown]


def _ranked(
    workspace: Workspace, index: Index, topic: str, paths: Sequence[str], statuses: Sequence[str]
) -> list[Hit]:
    """The matching records, best first. A superseded match is replaced by its successor."""
    records = index.records()
    hits = ranking.rank(records, topic, paths, helpful(workspace) if records else {})
    if statuses:
        return [hit for hit in hits if hit.record.status in statuses]
    by_id = {record.id: record for record in records}
    best: dict[tuple[str, str], Hit] = {}
    for hit in hits:
        if hit.record.is_live or hit.tier >= ranking.ON_TOPIC:
            for record in in_force_for(hit.record, by_id):
                best.setdefault((record.id, record.path), hit._replace(record=record))
    return list(best.values())


def _serve(
    workspace: Workspace,
    index: Index,
    found: list[Record],
    budget: int,
    visit: str,
    complete: bool = False,
) -> Recalled:
    shown = found if complete else found[: budget // _SHORTEST_ENTRY + 1]
    recalled = Recalled(_entries(workspace, shown, index.records()), len(found), budget)
    note_use(workspace, SERVED, recalled.ids if visit else [], visit)
    if complete:
        return recalled
    return recalled._replace(entries=recalled.entries[: len(recalled.ids)])
