"""Answers whether a plan would reopen something that is decided."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

from repotector.base.errors import RepotectorError
from repotector.base.text import count, fitting
from repotector.memory.options.plans import rulings_on
from repotector.memory.options.reopening import Ruling
from repotector.memory.record import Problem
from repotector.operations.decisions.feedback import CLOSED, note_use
from repotector.operations.decisions.library import open_library
from repotector.operations.decisions.recall import DEFAULT_BUDGET, problem_lines
from repotector.operations.workspace import Workspace

_PLAN_LIMIT = 50_000


class Decided(NamedTuple):
    rulings: list[Ruling]
    options: int
    unread: Sequence[Problem]

    @property
    def exit_status(self) -> int:
        return int(bool(self.rulings))

    def text(self) -> str:
        lines = fitting(
            [f"CLOSED: {each.text()}{each.reach()}" for each in self.rulings], DEFAULT_BUDGET
        )
        if len(lines) < len(self.rulings):
            lines.append(f"{len(lines)} of {len(self.rulings):,} shown; check a shorter plan")
        if lines:
            lines.append("To reopen one, record what has changed and name it under `supersedes`.")
        verdict = (
            f"open: nothing decided stands against it ({count(self.options, 'option')} checked)"
        )
        return "\n".join([*(lines or [verdict]), *problem_lines(self.unread)])

    def data(self) -> dict[str, Any]:
        rulings = [
            {
                "id": record.id,
                "option": closure.option,
                "why": closure.why or record.reason,
                "date": record.date,
                "chose": record.choice,
                "status": record.status,
                "supersedes": closure.former,
                "branch": record.branch,
                "scope": record.scope,
            }
            for closure, record in self.rulings
        ]
        unread = [problem.path for problem in self.unread]
        return {"closed": bool(rulings), "rulings": rulings, "unread": unread}


def check_decided(workspace: Workspace, plan: str, visit: str = "") -> Decided:
    if not plan.strip() or len(plan) > _PLAN_LIMIT:
        raise RepotectorError(
            f"a plan takes 1 to {_PLAN_LIMIT:,} characters", "say what you would use"
        )
    index = open_library(workspace)
    rulings = rulings_on(index, plan)
    note_use(workspace, CLOSED, sorted({ruling.record.id for ruling in rulings}), visit)
    unread = [problem for problem in index.problems if problem.is_fatal]
    return Decided(rulings, len(index.rulings()), unread)
