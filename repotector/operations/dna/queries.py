"""Looking clauses up, and how far the code covers them."""

from __future__ import annotations

from typing import Any, NamedTuple

from repotector.base.errors import RepotectorError, did_you_mean
from repotector.base.text import count, one_line, some
from repotector.dna.clause import Clause, safe_text
from repotector.operations.dna.clauses import (
    SHOWN_TEXT,
    Dna,
    clause_line,
    dna_of,
    listed,
    with_observed,
)
from repotector.operations.dna.views import write_dna_views
from repotector.search.words import stems
from repotector.workspace.workspace import Workspace

_MOST_CLAUSES, _MOST_GAPS = 25, 20
_HOW_TO_WRITE = 'State what should exist in OpenAPI, in openspec or in the intent\'s "clauses".'


class QueryResult(NamedTuple):
    dna: Dna
    clauses: list[Clause]

    def text(self) -> str:
        lines = list(map(clause_line, self.clauses[:_MOST_CLAUSES]))
        if len(self.clauses) == 1:
            [clause] = self.clauses
            if len(clause.text) > SHOWN_TEXT:
                lines.append(f"  {clause.kind}: {clause.text}")
            held = (f"  {name}: {some(files)}" for (_, name), files in clause.found.items())
            lines += (f"  {safe_text(each)}" for each in held)
        head = count(len(self.clauses), f"{self.dna.provenance} clause")
        if not self.clauses and not self.dna.clauses:
            head += f"\n{_HOW_TO_WRITE}"
        return "\n".join([head, *listed(lines, max(len(lines), len(self.clauses)), self.dna.notes)])

    def data(self) -> dict[str, Any]:
        clauses = [clause.data() for clause in self.clauses]
        head = {"provenance": self.dna.provenance, "count": len(clauses)}
        return head | {"clauses": clauses, "incomplete": self.dna.notes}


def dna_query(workspace: Workspace, clause: str = "", topic: str = "") -> QueryResult:
    """The clause with an id, those about a topic, or all. A topic may be an id too."""
    dna = dna_of(workspace)
    write_dna_views(workspace)
    clauses, wanted = with_observed(workspace, dna), (clause or topic).strip().lower()
    if named := [each for each in clauses if each.id.lower() == wanted]:
        return QueryResult(dna, named)
    if clause:
        hint = did_you_mean(clause, (each.id for each in clauses), "ask by topic instead")
        raise RepotectorError(f'there is no clause "{one_line(clause)}"', hint)
    return QueryResult(dna, _about(clauses, wanted) if wanted else clauses)


def _about(clauses: list[Clause], topic: str) -> list[Clause]:
    """The clauses on a topic: those that hold it word for word, then those with all its words."""
    wanted = stems(topic)
    exact, loose = [], []
    for clause in clauses:
        text = " ".join((clause.text, clause.kind, *(name for _, name in clause.claims)))
        lowered = text.lower()
        if topic in lowered:
            exact.append(clause)
        elif wanted and all(stem in lowered for stem in wanted) and wanted <= stems(text):
            loose.append(clause)
    return exact + loose


class Coverage(NamedTuple):
    dna: Dna

    def text(self) -> str:
        dna, gaps = self.dna, self.dna.gaps
        lines = listed(list(map(clause_line, gaps[:_MOST_GAPS])), len(gaps), dna.notes)
        return "\n".join([dna.headline(), *lines, *([] if dna.clauses else [_HOW_TO_WRITE])])

    def data(self) -> dict[str, Any]:
        dna = self.dna
        head = {"provenance": dna.provenance, "totals": dna.totals}
        return head | {"clauses": [each.data() for each in dna.clauses], "incomplete": dna.notes}


def dna_coverage(workspace: Workspace) -> Coverage:
    """How many clauses the code keeps, and which it does not."""
    dna = dna_of(workspace)
    write_dna_views(workspace)
    return Coverage(dna)
