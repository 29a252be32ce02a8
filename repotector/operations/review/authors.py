"""The visits that made a branch: what they set out to do, declared, and were allowed to touch."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

from repotector.operations.review.branch import Branch
from repotector.register.visits import BRIEFED, WORKED, Visit
from repotector.visits.bounds import strays_among
from repotector.visits.departure import kept_summary
from repotector.visits.journal_view import last_briefing

UNREPORTED = "not reported"
_MOST_ENDED = 300


class Criterion(NamedTuple):
    criterion: str
    status: str
    """The agent's own word, or UNREPORTED."""
    note: str = ""


class Author(NamedTuple):
    visit: str
    who: str
    is_inside: bool
    goal: str
    summary: str
    acceptance: Sequence[Criterion]

    def data(self) -> dict[str, Any]:
        named = {"id": self.visit, "who": self.who, "inside": self.is_inside, "goal": self.goal}
        declared = [each._asdict() for each in self.acceptance]
        return named | {"summary": self.summary, "acceptance": declared}


class Authorship(NamedTuple):
    authors: Sequence[Author] = ()
    """The latest first."""
    outside_claims: Sequence[str] = ()
    """Empty if nothing was claimed, since nothing was then promised."""
    forbidden: Sequence[str] = ()


def authorship_of(branch: Branch) -> Authorship:
    claims, visits = branch.home.register.claims, _visits_to(branch)
    return Authorship(
        [_author(branch, visit) for visit in visits],
        strays_among(branch.paths, visits, claims).off_claim,
        strays_among(list(branch.changes), visits, claims).forbidden,
    )


def _visits_to(branch: Branch) -> list[Visit]:
    """Those inside its worktree, and those that left having changed one of its files.

    The files tell this work from earlier work under the same branch name.
    """
    visits, side = branch.home.register.visits, branch.side
    names = {side.name, side.name.removeprefix("origin/")}

    def is_there(visit: Visit) -> bool:
        is_in_worktree = bool(side.root) and visit.worktree == side.root
        return visit.branch in names or (is_in_worktree and (visit.is_open or not visit.branch))

    def has_worked(visit: Visit) -> bool:
        briefing = last_briefing(branch.home, visit)
        return bool(briefing and not branch.changes.keys().isdisjoint(briefing.touched))

    ended = filter(has_worked, filter(is_there, visits.ended((BRIEFED, WORKED), _MOST_ENDED)))
    found = [*filter(is_there, visits.open()), *ended]
    return sorted(found, key=lambda visit: visit.seen, reverse=True)


def _author(branch: Branch, visit: Visit) -> Author:
    briefing, mission = last_briefing(branch.home, visit), visit.mission or {}
    reports = briefing.evidence["agentDeclared"] if briefing and briefing.evidence else ()
    criteria = {each: Criterion(each, UNREPORTED) for each in mission.get("acceptance", ())}
    for each in reports:
        criteria[each["criterion"]] = Criterion(each["criterion"], each["status"], each["note"])
    is_inside = visit.is_open and not visit.why_gone(branch.home.register.now())
    goal, summary = mission.get("goal") or visit.purpose, kept_summary(branch.home, visit)
    return Author(visit.id, visit.who, is_inside, goal, summary, list(criteria.values()))
