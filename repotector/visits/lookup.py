"""Finds the visit that a call is made for."""

from __future__ import annotations

import os

from repotector.base.errors import RepotectorError
from repotector.base.text import one_line, some
from repotector.register.backend import UnreachableError
from repotector.register.visits import ENDED, Visit
from repotector.visits.briefing import quoted
from repotector.visits.caller import calling_agent
from repotector.workspace.register_access import (
    connect_now,
    despite_outage,
    find_visit,
)
from repotector.workspace.workspace import Workspace


def known_visit(workspace: Workspace, visit_id: str) -> Visit:
    """The visit with this id, open or not. Raises if there is none."""
    visit = workspace.register.visits.get(visit_id)
    if visit is None and workspace.register.is_copy:
        raise UnreachableError(
            "could not tell: the team's register is unreachable, and no such visit began here",
            "see `repotector doctor`",
        )
    if visit is None:
        raise RepotectorError(
            f"unknown visit {quoted(visit_id, 40)}", "use the id from your handshake, or handshake"
        )
    return visit


def is_open(workspace: Workspace, visit_id: str) -> bool:
    visit = find_visit(workspace, visit_id)
    return visit is not None and visit.is_open


def still_open(workspace: Workspace, visit: Visit) -> Visit:
    """The visit as it is stored now.

    Raises if it has ended. Call this inside the transaction that writes for the visit.
    """
    current = known_visit(workspace, visit.id)
    if not current.is_open:
        raise RepotectorError(f"visit {visit.id} ended during this call", "try again")
    return current


def chosen_visit(workspace: Workspace, given: str | None) -> str:
    """The id of the visit that a command acts for. Unless it is named, it is the caller's own."""
    if named := given or os.environ.get("REPOTECTOR_VISIT"):
        return named
    return despite_outage(workspace, lambda: callers_visit(workspace) or _by_hand(workspace))


def visit_if_any(workspace: Workspace, given: str | None) -> str:
    """Like `chosen_visit`, but empty for a person, who needs no visit."""
    if named := given or os.environ.get("REPOTECTOR_VISIT"):
        return named

    def find() -> str:
        live = workspace.register.visits.live()
        by_hand = [each.id for each in live if each.is_by_hand_in(workspace.root)]
        return callers_visit(workspace) or (by_hand[0] if len(by_hand) == 1 else "")

    return despite_outage(workspace, find)


def visit_named(workspace: Workspace, name: str) -> str:
    """The id of the one live visit that has this id, branch or agent's name."""
    connect_now(workspace)
    live = workspace.register.visits.live()
    meant = [each for each in live if name in (each.id, each.branch, each.who)]
    if len(meant) == 1:
        return meant[0].id
    listed = some([f"{each.id} ({one_line(each.who, 40)})" for each in meant or live], 8)
    cause = "several agents are" if meant else "no agent at work is"
    raise RepotectorError(f"{cause} named {quoted(name, 60)}", listed and f"name one of {listed}")


def callers_visit(workspace: Workspace) -> str:
    """The visit of the agent whose shell runs this command. Empty for anybody else."""
    key = calling_agent(workspace.repo.location)
    visit = workspace.register.visits.of_agent(key, workspace.repo.root) if key else None
    return visit.id if visit else ""


def _by_hand(workspace: Workspace) -> str:
    root = workspace.repo.root
    here = [each for each in workspace.register.visits.live() if each.worktree == root]
    candidates = [each for each in here if each.is_by_hand] or _last_if_lapsed(workspace)
    if len(candidates) == 1:
        return candidates[0].id
    listed = some([f"{each.id} ({one_line(each.who, 40)})" for each in here], 8)
    if candidates:
        raise RepotectorError(f"several visits are open here: {listed}", "name yours with --visit")
    raise RepotectorError(
        "no visit was opened here from the command line",
        "run `repotector handshake --who NAME`" + (f", or --visit one of {listed}" if here else ""),
    )


def _last_if_lapsed(workspace: Workspace) -> list[Visit]:
    """The last visit opened here by hand, if it is open or has lapsed.

    This lets its holder hear of the lapse, whether or not somebody has departed the visit since.
    """
    visits, root = workspace.register.visits, workspace.repo.root
    recent = [*visits.open(), *visits.ended(ENDED, 20)]
    ours = [each for each in recent if each.is_by_hand_in(root)]
    last = sorted(ours, key=lambda each: (each.is_open, each.entered))[-1:]
    return [each for each in last if each.is_open or each.has_lapsed]
