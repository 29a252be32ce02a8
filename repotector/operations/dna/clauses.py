"""A worktree's clauses, authored or else inferred, each checked against the code."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

from repotector.atlas.atlas import Atlas
from repotector.atlas.ledger import Ledger
from repotector.base.errors import CorruptCacheError, RepotectorError
from repotector.base.text import (
    count,
    cut_line,
    fitting,
    one_line,
    some,
)
from repotector.dna.authored import authored_clauses, read_mirror
from repotector.dna.clause import (
    AUTHORED,
    INFERRED,
    MISSING,
    PARTIAL,
    STATUSES,
    SYMBOLS,
    Clause,
    safe_text,
    version,
)
from repotector.workspace.surface import entities_of, ledger_of, routes_of
from repotector.workspace.workspace import Workspace

SHOWN_TEXT = 140
"""How much of a clause's text fits on its line."""

_BUDGET = 6500


class Dna(NamedTuple):
    provenance: str
    clauses: list[Clause]
    notes: list[str]

    @property
    def totals(self) -> dict[str, int]:
        statuses = Counter(clause.status for clause in self.clauses)
        return {status: statuses[status] for status in STATUSES}

    @property
    def gaps(self) -> list[Clause]:
        return [
            each for status in (MISSING, PARTIAL) for each in self.clauses if each.status == status
        ]

    def headline(self) -> str:
        totals = ", ".join(
            f"{number:,} {status}" for status, number in self.totals.items() if number
        )
        clauses = count(len(self.clauses), f"{self.provenance} clause")
        return f"{clauses}: {totals}" if totals else clauses


def dna_key(workspace: Workspace, atlas: Atlas) -> object:
    """All that the clauses depend on, as the key of a cache."""
    return atlas.fingerprint, version(), workspace.intent.source, read_mirror(workspace.repo.root)


def dna_of(workspace: Workspace, ledger: Ledger | None = None) -> Dna:
    """The clauses, checked against the worktree's code or that of another `ledger`."""
    chosen = ledger or ledger_of(workspace)
    key = dna_key(workspace, chosen.atlas)
    provenance, rows, notes = chosen.kept("clauses", key, lambda: _checked(workspace, chosen))
    return Dna(provenance, list(map(Clause._make, rows)), notes)


def dna_or_trouble(workspace: Workspace) -> tuple[Dna | None, list[str]]:
    """The clauses and what could not be seen, for answers that are of use even without them."""
    try:
        dna = dna_of(workspace)
    except CorruptCacheError:
        raise
    except RepotectorError as error:
        return None, [error.message]
    return dna, dna.notes


def _checked(workspace: Workspace, ledger: Ledger) -> tuple[str, list[Any], list[str]]:
    from repotector.dna.lookup import CodeLookup
    from repotector.dna.promises import promised_clauses

    intent, mirror = workspace.intent, read_mirror(workspace.repo.root)
    written = authored_clauses(mirror, intent)
    if written is None:
        clauses, notes = promised_clauses(ledger, intent.excluded)
        return INFERRED, list(map(tuple, clauses)), notes
    symbols = (name for clause in written for kind, name in clause.claims if kind == SYMBOLS)
    lookup = CodeLookup(ledger, symbols)
    is_displaced = mirror and intent.data["clauses"]
    notes = ["the .psx mirror takes the place of the intent's clauses"] if is_displaced else []
    return AUTHORED, [tuple(lookup.checked(clause)) for clause in written], notes


def with_observed(workspace: Workspace, dna: Dna) -> list[Clause]:
    """The clauses.

    If they are inferred, one is added for each route and stored entity in the code.
    """
    if dna.provenance == AUTHORED:
        return dna.clauses

    def observe() -> list[tuple[Any, ...]]:
        from repotector.dna.observed import observed_clauses

        return list(map(tuple, observed_clauses(routes_of(workspace), entities_of(workspace))))

    key = dna_key(workspace, workspace.atlas)
    return [*dna.clauses, *map(Clause._make, ledger_of(workspace).kept("observed", key, observe))]


def clause_line(clause: Clause, label: str = "") -> str:
    """A clause on one line, with its status and what it lacks."""
    lacks = clause.unresolved if clause.status in (MISSING, PARTIAL) else ()
    gap = f"; lacks {safe_text(some(lacks))}" if lacks else ""
    label = label or clause.status or "in the code"
    return f'{clause.id} [{label}] "{one_line(clause.text, SHOWN_TEXT)}" ({clause.place}){gap}'


def listed(lines: Sequence[str], total: int, notes: Sequence[str]) -> list[str]:
    """As many of `lines` as fit in a reply, the true total, and the first notes."""
    shown = fitting(lines, _BUDGET)
    cut = cut_line(len(shown), total)
    return [*shown, *cut, *(f"note: {one_line(note)}" for note in notes[:3])]
