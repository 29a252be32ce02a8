"""How an operation reaches the register, and what it may write there."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from repotector.base.errors import RepotectorError
from repotector.base.text import one_line, shorten, visible
from repotector.git.repository import Repository
from repotector.operations.workspace import Workspace
from repotector.register.backend import ReadOnlyError
from repotector.register.register import Register, open_register
from repotector.register.visits import Visit

Answer = TypeVar("Answer")

_TEXT_LIMIT = 100_000
_open: dict[Workspace, Register] = {}


def register_of(workspace: Workspace) -> Register:
    """One connection a workspace, closed with it."""
    if workspace not in _open:
        _open[workspace] = open_register(workspace.repo.location)
        workspace.on_close(lambda: _open.pop(workspace).close())
    return _open[workspace]


def git_user(workspace: Workspace) -> str:
    name, email = (
        os.environ.get(f"GIT_AUTHOR_{key.upper()}") or workspace.repo.config.get(f"user.{key}", "")
        for key in ("name", "email")
    )
    return one_line(f"{name} <{email}>" if email else name) or "unknown"


def record_event(workspace: Workspace, kind: str, data: Mapping[str, Any], visit: str = "") -> bool:
    """Add to the chain. False where the register is read-only, as in some sandboxes."""
    try:
        register_of(workspace).events.append(kind, data, git_user(workspace), visit)
    except ReadOnlyError:
        return False
    return True


def scrubbed(text: str, limit: int) -> str:
    """A visitor's words, fit to be kept: no secrets, nothing invisible, and bounded."""
    if len(text) > _TEXT_LIMIT:
        raise RepotectorError(f"a text is over {_TEXT_LIMIT:,} characters", "shorten it")
    if not text:
        return ""
    from repotector.base.secrets import redact

    return shorten(redact(visible(text)).strip(), limit)


def scrubbed_line(text: str, limit: int = 200) -> str:
    return one_line(scrubbed(text, _TEXT_LIMIT), limit)


def has_worktree(workspace: Workspace, visit: Visit) -> bool:
    """False once it is removed, and in a copy of the clone, whose visits name the original's."""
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
    with Workspace(visit.worktree) as theirs:
        return theirs.perform(operation)
