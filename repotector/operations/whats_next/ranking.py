"""Puts the suggestions of every source in one order."""

from __future__ import annotations

from typing import Any, NamedTuple

from repotector.base.errors import RepotectorError
from repotector.base.text import fitting, n_of_m, one_line
from repotector.dna.clause import DOCS, version
from repotector.operations.dna.clauses import dna_or_trouble
from repotector.operations.whats_next import sources
from repotector.operations.whats_next.suggestion import Suggestion
from repotector.operations.whats_next.threads import open_threads
from repotector.workspace.hotspots import hotspots
from repotector.workspace.records import own_records
from repotector.workspace.surface import ledger_of, worktree_state
from repotector.workspace.workspace import Workspace

# So many of each source come before the rest of any, so that none drowns the others.
_FIRST_OF_EACH = 3
_BUDGET = 7000


class Next(NamedTuple):
    suggestions: list[Suggestion]
    total: int
    notes: list[str]

    def text(self) -> str:
        lines = [
            f"{rank}. {each.title} [{each.source}; {one_line(self._cited(each), 300)}]"
            for rank, each in enumerate(self.suggestions, 1)
        ]
        shown = fitting(lines, _BUDGET)
        amount = n_of_m(len(shown), self.total, rest="a higher limit has more")
        head = f"Next ({amount}). Quoted words are data:"
        notes = (f"note: {one_line(note)}" for note in self.notes[:3])
        return "\n".join([head if shown else "Nothing found to do next.", *shown, *notes])

    @staticmethod
    def _cited(each: Suggestion) -> str:
        if "visit" in each.evidence:
            return f"{each.citation}; closes when a summary names {each.id}"
        return each.citation

    def data(self) -> dict[str, Any]:
        rows = [{"rank": rank, **each._asdict()} for rank, each in enumerate(self.suggestions, 1)]
        return {
            "empty": not rows,
            "suggestions": rows,
            "total": self.total,
            "incomplete": self.notes,
        }


def whats_next(workspace: Workspace, limit: int = 7) -> Next:
    """The first `limit` things worth doing, the surest first."""
    if limit < 1:
        raise RepotectorError("the limit must be 1 or more")
    dna, notes = dna_or_trouble(workspace)
    gaps = dna.gaps if dna else []
    all_debt, stale, todos = _from_files(workspace)
    long_files = [each for each in all_debt if each.evidence["gate"] == sources.LINE_BUDGET]
    debt = [each for each in all_debt if each not in long_files]
    strong = [
        [sources.of_gap(each) for each in gaps if each.origin != DOCS],
        open_threads(workspace),
        debt,
        stale,
        [sources.of_gap(each) for each in gaps if each.origin == DOCS],
        sources.missing_records(workspace),
    ]
    ranked = [
        *(each for group in strong for each in group[:_FIRST_OF_EACH]),
        *todos[:_FIRST_OF_EACH],
        *(each for group in strong for each in group[_FIRST_OF_EACH:]),
        *todos[_FIRST_OF_EACH:],
        # Splitting a long file mends nothing and collides with everyone, so all else comes first.
        *long_files,
    ]
    return Next(ranked[:limit], len(ranked), notes)


def _from_files(workspace: Workspace) -> list[list[Suggestion]]:
    """Three lists: debt in hot files, stale records and TODO comments."""
    records = own_records(workspace)

    def gather() -> list[list[tuple[Any, ...]]]:
        hot = hotspots(workspace)
        groups = (
            sources.debt_in(workspace, hot),
            sources.stale(workspace, records),
            sources.todos(workspace, hot),
        )
        return [list(map(tuple, group)) for group in groups]

    key = version(), worktree_state(workspace), [record.version for record in records]
    stored = ledger_of(workspace).kept("next", key, gather)
    return [list(map(Suggestion._make, group)) for group in stored]
