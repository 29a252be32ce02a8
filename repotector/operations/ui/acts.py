"""What a person does in Now. Each act takes what was shown, and is refused if that has changed."""

from __future__ import annotations

from typing import Any

from repotector.base.errors import RepotectorError
from repotector.base.text import one_line, show_path, some
from repotector.operations import supervise
from repotector.operations.accept import accept
from repotector.operations.land.approval import approve_branch
from repotector.operations.land.submit import submit
from repotector.operations.now.agents import agents_at_work
from repotector.operations.now.work import opened_work
from repotector.workspace.workspace import Workspace


def free(workspace: Workspace, visit: str, claim: str) -> dict[str, Any]:
    return supervise.free_claims(workspace, visit, [claim]).data()


def free_all(workspace: Workspace, visit: str, version: str) -> dict[str, Any]:
    _require_unchanged(workspace, visit, version)
    return supervise.free_claims(workspace, visit).data()


def end(workspace: Workspace, visit: str, version: str) -> dict[str, Any]:
    _require_unchanged(workspace, visit, version)
    return supervise.end_visit_of(workspace, visit).data()


def message(workspace: Workspace, visit: str, text: str) -> dict[str, Any]:
    return supervise.send_message(workspace, visit, text).data()


def enqueue(workspace: Workspace, branch: str, commit: str) -> dict[str, Any]:
    found = submit(workspace, branch=branch, seen=_given(commit))
    if found.problems:
        problems = [one_line(each, 400) for each in found.problems]
        raise RepotectorError(f"{show_path(branch)} cannot land as it is", some(problems))
    done = f"put {show_path(branch)} in the queue, in place {found.place}"
    return {"done": ". Note: ".join([done, *found.warnings[:3]])}


def withdraw(workspace: Workspace, branch: str, commit: str) -> dict[str, Any]:
    return supervise.withdraw(workspace, branch, _given(commit)).data()


def approve(
    workspace: Workspace, place: str, branch: str, version: str, why: str
) -> dict[str, Any]:
    with opened_work(workspace, place, branch) as work:
        waiting = work.approval(workspace)
    if waiting is None or waiting["version"] != version:
        raise RepotectorError(
            "what waits for approval has changed since it was shown", supervise.LOOK_AGAIN
        )
    if not waiting["paths"]:
        approve_branch(workspace, work.branch, why, work.side.snapshot.commit or "")
        return {"done": f"approved {show_path(work.branch)}"}
    with Workspace(work.side.root, register=workspace.register) as there:
        # So that what is approved is what was compared with `version`, whatever is written now.
        there.snapshot = work.side.snapshot
        return {"done": f"approved {some(accept(there, waiting['paths'], why).approved)}"}


def _require_unchanged(workspace: Workspace, visit: str, version: str) -> None:
    """Of a visit that has ended, the act itself says so."""
    if any(it.visit.id == visit and it.version != version for it in agents_at_work(workspace)):
        raise RepotectorError("the agent has moved on since it was shown", supervise.LOOK_AGAIN)


def _given(commit: str) -> str:
    if not commit:
        raise RepotectorError("the commit that was shown is missing")
    return commit
