"""Why a branch did not land, and what its author can do about it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

from repotector.base.errors import RepotectorError

# The branch needs a change.
CONFLICT, GATE, CHECK = "conflict", "gate", "check"
NEEDING_CHANGE = (CONFLICT, GATE, CHECK)
# The branch may land as it is, once a person has acted or the doubt is cleared up.
APPROVAL, WAITING, UNDECIDED = "approval", "waiting", "unknown"
# How a reason begins if the integration branch gives no answer even without the branch.
DOUBT_OF_BASE = "could not tell, even of"


class Problem(NamedTuple):
    """One conflict, finding, failing test or diagnostic."""

    text: str
    """All of it on one line, which is safe to show."""
    path: str = ""
    line: int = 0
    test: str = ""


class Refusal(NamedTuple):
    branch: str
    commit: str
    kind: str
    reason: str
    remedy: str
    others: Sequence[str] = ()
    """The branches that it clashes with, or the refused one that it is stacked on."""
    problems: Sequence[Problem] = ()
    output: str = ""
    """The end of a check's output, if no problem could be read from it."""

    @property
    def needs_change(self) -> bool:
        """Whether landing the same commit again is of no use."""
        return self.kind in NEEDING_CHANGE

    def data(self) -> dict[str, Any]:
        problems = [problem._asdict() for problem in self.problems]
        return self._asdict() | {"others": list(self.others), "problems": problems}


def is_own_doubt(kind: str, commit: str, reason: str) -> bool:
    """Whether a refusal is a "could not tell" that its commit brings, as by a test that hangs."""
    return kind == UNDECIDED and bool(commit) and DOUBT_OF_BASE not in reason


def refusal_for(branch: str, commit: str, error: RepotectorError, kind: str = UNDECIDED) -> Refusal:
    lead = "could not tell: " if kind == UNDECIDED else ""
    return Refusal(branch, commit, kind, lead + error.message, error.hint or "land it again")
