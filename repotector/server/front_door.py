"""Ties each MCP call to a visit and its worktree, and refuses calls before a handshake."""

from __future__ import annotations

import os
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from pydantic import ValidationError

from repotector.base.errors import RepotectorError, did_you_mean
from repotector.base.text import one_line, shorten
from repotector.operations.depart.ending import abandon
from repotector.operations.lock import require_unlocked
from repotector.operations.result import Result
from repotector.operations.resume import resume
from repotector.register.backend import RegisterError
from repotector.server.tool import ENDS_VISIT, OPENS_VISIT, READS, Arguments, Call, Tool
from repotector.visits.activity import messages_for
from repotector.visits.lookup import is_open
from repotector.workspace.workspace import Workspace

# Clients spill or cut longer replies. Operations keep their own, lower budgets.
_REPLY_LIMIT = 8000


class FrontDoor:
    """Answers tool calls for one server. It is not thread-safe, and gets one call at a time."""

    def __init__(self, folder: str) -> None:
        self._folder = folder
        self._is_cwd = folder == os.getcwd()
        self._opened: dict[str, str] = {}
        """The worktree of each visit that began here and is not known to have ended."""
        self._unrecorded = ""
        """The worktree of a handshake that the register could not record. Read-only tools still
        work there."""

    def answer(self, tool: Tool[Any], given: Mapping[str, Any]) -> str:
        arguments = _checked(tool, given)
        messages: list[str] = []
        result = (
            self._open(tool, arguments)
            if tool.effect == OPENS_VISIT
            else self._serve(tool, arguments, messages)
        )
        mail = shorten("".join(f"\n\n{each}" for each in messages), _REPLY_LIMIT // 2)
        return shorten(result.text(), _REPLY_LIMIT - len(mail)) + mail

    def _open(self, tool: Tool[Any], arguments: Any) -> Result:
        with Workspace(os.path.join(self._home(), arguments.cwd)) as workspace:
            result = _run(tool, workspace, arguments.visit, arguments)
            visit_id = result.data()["visit"]
            if not visit_id:
                self._unrecorded = workspace.repo.root
            elif visit_id != arguments.visit:
                self._opened[visit_id] = workspace.repo.root
        return result

    def _serve(self, tool: Tool[Any], arguments: Arguments, messages: list[str]) -> Result:
        """Runs a tool for its visit, and adds to `messages` those that waited for the visit."""
        if self._unrecorded and tool.effect == READS and not (arguments.visit or self._opened):
            with Workspace(self._unrecorded) as workspace:
                return _run(tool, workspace, "", arguments)
        visit_id = arguments.visit or self._only_open_visit()
        with self._workspace_near(visit_id) as near:
            if tool.effect == ENDS_VISIT:
                # Not resumed first: a lapsed visit, or one whose worktree is gone, may still leave.
                result = _run(tool, near, visit_id, arguments)
                self._opened.pop(visit_id, None)
                return result
            worktree = self._resume(near, visit_id, tool)
            with near if worktree == near.folder else Workspace(worktree) as workspace:
                result = _run(tool, workspace, visit_id, arguments)
                messages += messages_for(workspace, visit_id)
                return result

    def _resume(self, near: Workspace, visit_id: str, tool: Tool[Any]) -> str:
        """Renew the visit, and return its worktree.

        If the register cannot be read, read-only tools go on in the worktree of the handshake.
        """
        try:
            return near.perform(lambda workspace: resume(workspace, visit_id)).worktree
        except RegisterError as error:
            if tool.effect != READS:
                raise
            if worktree := self._opened.get(visit_id) or self._unrecorded:
                return worktree
            hint = f"{error.hint}. To read meanwhile, call handshake with your cwd"
            raise RegisterError(error.message, hint) from None

    def _workspace_near(self, visit_id: str) -> Workspace:
        """A workspace that shares the visit's register, even if its own worktree has been
        removed."""
        worktree = self._opened.get(visit_id, "")
        return Workspace(worktree if os.path.isdir(worktree) else self._home())

    def _home(self) -> str:
        """The folder where the server started or, if that was moved, the process's working
        folder."""
        return self._folder if os.path.isdir(self._folder) or not self._is_cwd else os.curdir

    def _only_open_visit(self) -> str:
        if len(self._opened) > 1:
            self._forget_ended()
        if not self._opened:
            raise RepotectorError(
                "HANDSHAKE_REQUIRED: no visit is open",
                "call handshake(who) first, or pass the id from your briefing as `visit`",
            )
        if len(self._opened) > 1:
            raise RepotectorError(
                f"VISIT_REQUIRED: {len(self._opened)} visits are open on this server",
                "pass the id from your handshake as `visit`",
            )
        return next(iter(self._opened))

    def _forget_ended(self) -> None:
        for visit_id in list(self._opened):
            with self._workspace_near(visit_id) as workspace:
                if not is_open(workspace, visit_id):
                    del self._opened[visit_id]

    def close(self, reason: str) -> None:
        """End the visits that are still open.

        If that fails, a later visitor ends them on finding this process gone.
        """
        for visit_id in list(self._opened):
            with suppress(RepotectorError, OSError), self._workspace_near(visit_id) as workspace:
                abandon(workspace, visit_id, reason)
        self._opened.clear()


def _run(tool: Tool[Any], workspace: Workspace, visit_id: str, arguments: Arguments) -> Result:
    if tool.effect not in (OPENS_VISIT, ENDS_VISIT):
        require_unlocked(workspace, tool.name, visit_id)
    return workspace.perform(lambda workspace: tool.run(Call(workspace, visit_id), arguments))


def _checked(tool: Tool[Any], given: Mapping[str, Any]) -> Any:
    try:
        return tool.arguments.model_validate({k: v for k, v in given.items() if v is not None})
    except ValidationError as error:
        problems = error.errors()[:5]
        causes = (f"{'.'.join(map(str, each['loc']))}: {each['msg']}" for each in problems)
        known = list(tool.arguments.model_fields)
        unknown = [str(each["loc"][-1]) for each in problems if each["type"] == "extra_forbidden"]
        takes = f"{tool.name} takes {', '.join(known)}"
        hint = did_you_mean(unknown[0], known, takes) if unknown else takes
        raise RepotectorError(one_line("; ".join(causes), 600), hint) from None
