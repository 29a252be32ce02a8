"""Uses a workspace's register during an outage, and works in the worktree of another visit."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import Any, TypeVar

from repotector.base.errors import RepotectorError
from repotector.base.text import one_line
from repotector.git.repository import Repository
from repotector.register.backend import RegisterError, UnreachableError
from repotector.register.register import Register
from repotector.register.visits import Visit
from repotector.workspace.workspace import Workspace

Answer = TypeVar("Answer")


@contextmanager
def using(workspace: Workspace, register: Register) -> Iterator[None]:
    """Send the operations on `workspace` to this register until the block ends."""
    earlier, workspace.register = workspace.register, register
    try:
        yield
    finally:
        workspace.register = earlier


def connect_now(workspace: Workspace) -> None:
    """Try to connect to the register, even if it did not answer a moment ago.

    This is for requests that are about the register itself.
    """
    with suppress(UnreachableError):
        workspace.register.backend.connect(ignore_outage=True)


def despite_outage(workspace: Workspace, operation: Callable[[], Answer]) -> Answer:
    """Run the operation, on the clone's copy of the register if the team's is unreachable.

    The copy never grants a claim.
    """
    copy = workspace.register.copy
    try:
        return operation()
    except UnreachableError:
        if copy is None:
            raise
    with using(workspace, copy):
        return operation()


def find_visit(workspace: Workspace, visit_id: str) -> Visit | None:
    return despite_outage(workspace, lambda: workspace.register.visits.get(visit_id))


def git_user(workspace: Workspace) -> str:
    name, email = (
        os.environ.get(f"GIT_AUTHOR_{key.upper()}") or workspace.repo.config.get(f"user.{key}", "")
        for key in ("name", "email")
    )
    return one_line(f"{name} <{email}>" if email else name) or "unknown"


def record_event(workspace: Workspace, kind: str, data: Mapping[str, Any], visit: str = "") -> bool:
    """Log an event in the register, and say whether that worked. A failure stops no other work."""
    event = (kind, data, git_user(workspace), visit)
    try:
        despite_outage(workspace, lambda: workspace.register.events.append(*event))
    except RegisterError:
        return False
    return True


def has_worktree(workspace: Workspace, visit: Visit) -> bool:
    """Whether the visit's worktree still exists and belongs to this very clone."""
    if visit.is_remote:
        return False
    if visit.worktree == workspace.repo.root:
        return True
    try:
        there = Repository.discover(visit.worktree).location
    except RepotectorError:
        return False
    return (there.root, there.common_dir) == (visit.worktree, workspace.repo.location.common_dir)


def in_worktree(
    workspace: Workspace, visit: Visit, operation: Callable[[Workspace], Answer]
) -> Answer:
    """Run `operation` where the visit works, which need not be where it was asked for."""
    if visit.worktree == workspace.repo.root or not has_worktree(workspace, visit):
        return operation(workspace)
    with Workspace(visit.worktree, register=workspace.register) as theirs:
        return theirs.perform(operation)
