"""Answers whether a plan would reopen something that is decided."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

from repotector.base.errors import RepotectorError
from repotector.base.text import count
from repotector.decisions.options.plans import rulings_on
from repotector.decisions.options.ruling import Ruling
from repotector.decisions.record import ANY_WORDS, Problem
from repotector.decisions.terms import terms_of
from repotector.operations.decisions.entries import problem_lines, within_budget
from repotector.operations.decisions.feedback import CLOSED, note_use
from repotector.operations.result import Verdicts
from repotector.workspace.records import open_records
from repotector.workspace.workspace import Workspace

_PLAN_LIMIT = 50_000


class Decided(NamedTuple):
    rulings: list[Ruling]
    unclear: list[Ruling]
    """The rulings on options that the plan may mean, or may only share a word with."""
    options: int
    unread: Sequence[Problem]
    is_in_doubt: bool
    """Whether a record that cannot be read has words of the plan."""

    @property
    def exit_status(self) -> int:
        return 1 if self.rulings else 2 if self.is_in_doubt else 0

    @property
    def verdicts(self) -> Verdicts:
        return {"CLOSED": "fail"} if self.rulings else {}

    def text(self) -> str:
        closed = [f"CLOSED: {each.text()}{each.scope_note()}" for each in self.rulings]
        if closed:
            step = "To reopen one, record what has changed and name it under `supersedes`."
            lines = [*within_budget(closed), step]
        elif self.is_in_doubt:
            lines = ["unknown: a record that may bear on this cannot be read"]
        else:
            checked = count(self.options, "option")
            lines = [f"open: nothing decided stands against it ({checked} checked)"]
        if self.unclear and not closed:
            lines.append(f"But if you mean the library: {self.unclear[0].text()}")
        return "\n".join([*lines, *problem_lines(self.unread)])

    def data(self) -> dict[str, Any]:
        return {
            "closed": bool(self.rulings),
            "rulings": list(map(_row, self.rulings)),
            "unclear": list(map(_row, self.unclear)),
            "unread": [problem.path for problem in self.unread],
        }


def _row(ruling: Ruling) -> dict[str, Any]:
    closed_option, record = ruling
    return {
        "id": record.id,
        "option": closed_option.option,
        "why": closed_option.why or record.reason,
        "date": record.date,
        "chose": record.choice,
        "status": record.status,
        "supersedes": closed_option.former,
        "branch": record.branch,
        "scope": record.scope,
    }


def check_decided(workspace: Workspace, plan: str, visit: str = "") -> Decided:
    """The closed options that a plan, in words, would bring back."""
    if not plan.strip() or len(plan) > _PLAN_LIMIT:
        raise RepotectorError(
            f"a plan takes 1 to {_PLAN_LIMIT:,} characters", "say what you would use"
        )
    index = open_records(workspace)
    rulings, unclear = rulings_on(index, plan)
    note_use(workspace, CLOSED, sorted({ruling.record.id for ruling in rulings}), visit)
    unread = [problem for problem in index.problems if problem.is_fatal or problem.words]
    terms = terms_of(plan)
    is_in_doubt = any(p.words == ANY_WORDS or terms & terms_of(p.words) for p in index.unread)
    return Decided(rulings, unclear, len(index.rulings()), unread, is_in_doubt)
