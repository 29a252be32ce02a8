"""Opens a visit, and notes the state of its worktree for the departure to compare with."""

from __future__ import annotations

import os
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from repotector.base.errors import RepotectorError
from repotector.base.scrubbing import scrubbed_line
from repotector.git.location import checked_out_branch
from repotector.git.own_work import reflog_position
from repotector.register.backend import ReadOnlyError
from repotector.register.liveness import this_machine
from repotector.register.visits import Visit
from repotector.register.worktrees import checkout_id
from repotector.rescue.pins import pin
from repotector.visits.names import named
from repotector.workspace.register_access import despite_outage, git_user, in_worktree
from repotector.workspace.workspace import Workspace

LEASE_VARIABLE = "REPOTECTOR_LEASE_SECONDS"
_LEASE_SECONDS = 3600


def new_visit(workspace: Workspace, who: str, model: str, purpose: str) -> Visit:
    """A visit to this worktree, not yet in the register."""
    name = scrubbed_line(who, 80)
    if not name:
        raise RepotectorError("a visit needs a name", "say who you are, such as claude or codex")
    return Visit(
        os.urandom(6).hex(),
        who=name,
        model=scrubbed_line(model, 80),
        purpose=scrubbed_line(purpose, 300),
        user=git_user(workspace),
        worktree=workspace.repo.root,
        checkout=checkout_id(workspace.repo.location.git_dir),
        branch=checked_out_branch(workspace.repo.location) or "",
        machine=this_machine(),
        lease=_lease(),
    )


def enter(
    workspace: Workspace, visit: Visit, facts: Mapping[str, Any], position: str = ""
) -> Visit:
    """Open the visit, unless another call has just opened it or another for the same agent.

    `position` is the position of HEAD's reflog, if the caller has it already.
    """
    position = position or reflog_position(workspace.repo)
    return despite_outage(workspace, lambda: _enter(workspace, visit, facts, position))


def _enter(workspace: Workspace, visit: Visit, facts: Mapping[str, Any], position: str) -> Visit:
    repo, register, snapshot = workspace.repo, workspace.register, workspace.snapshot
    entry = {"snapshot": snapshot.to_plain(), "reflog": position}
    with register.transaction:
        known = register.visits.get(visit.id)
        if known is None and visit.agent_key:
            known = register.visits.of_agent(visit.agent_key, visit.worktree)
        if known and known.is_open:
            if visit.purpose not in ("", known.purpose):
                known = named(register.visits, known._replace(purpose=visit.purpose))
                register.visits.save(known)
            return known
        is_pinned = register.visits.entry(visit) is not None
        visit = register.visits.enter(
            named(register.visits, visit), entry, {**facts, "head": repo.head}
        )
    if not is_pinned:
        pin(repo.location, visit.id, snapshot)
    return visit


def on_its_branch(workspace: Workspace, visit: Visit) -> Visit:
    """The visit, updated and saved if its worktree has switched branch.

    A detached HEAD leaves the visit on the branch that it had.
    """
    is_here = visit.worktree == workspace.repo.root
    branch = checked_out_branch(workspace.repo.location) if is_here else None
    if not branch or branch == visit.branch:
        return visit
    visits, visit = workspace.register.visits, visit._replace(branch=branch)
    with suppress(ReadOnlyError), workspace.register.transaction:
        if current := visits.get(visit.id):
            moved = named(visits, current._replace(branch=branch))
            visits.save(moved)
            visit = visit._replace(who=moved.who)
    return visit


def reopen(workspace: Workspace, visit: Visit) -> Visit:
    """Open a visit again after it was cut off.

    What others changed meanwhile is not counted as its work.
    """
    if visit.process and visit.process.is_gone:
        visit = visit._replace(process=None)
    return in_worktree(workspace, visit, lambda there: enter(there, visit, {"again": True}))


def _lease() -> int:
    given = os.environ.get(LEASE_VARIABLE) or str(_LEASE_SECONDS)
    if not (given.isdecimal() and len(given) < 10 and int(given)):
        raise RepotectorError(f"{LEASE_VARIABLE} must be a whole number of seconds, 1 or more")
    return int(given) * 1000
