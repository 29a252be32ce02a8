"""Tells which client sent a payload, and whether another settings file reports it too.

Clients read each other's settings, and the same hooks may stand in a personal file as well.
"""

import os
import zlib

from repotector.base.files import read_optional, remove_quietly
from repotector.git.location import locate
from repotector.guard.event import Event
from repotector.hooks.payload import Payload
from repotector.workspace.hook_trace import hooks_file

USER_SUFFIX = "-user"
"""Ends the route of the hooks in a person's home folder."""

_PROJECT_FILES = {"cursor": ".cursor/hooks.json", "copilot": ".github/hooks/repotector.json"}


def sender(route: str, payload: Payload) -> str:
    """The client that really sent the payload. `route` is the one whose settings ran us."""
    fields, route = payload.fields, route.removesuffix(USER_SUFFIX)
    if "cursor_version" in fields:
        return "cursor"
    if route not in ("claude", "copilot"):
        return route
    if "COPILOT_PROJECT_DIR" in os.environ:
        return "copilot"
    if route == "copilot":
        # Copilot's own payloads do not name their event.
        return "vscode" if "hook_event_name" in fields or "hookEventName" in fields else route
    if "timestamp" not in fields and "sessionId" not in fields:
        return route
    is_vscode = "tool_use_id" in fields or "copilot-chat" in payload.text("transcript_path").lower()
    return "vscode" if is_vscode else "copilot"


def is_left_to_project(event: Event, payload: Payload) -> bool:
    """Whether this call comes from the home folder's hooks, and the project's own run as well."""
    path = _PROJECT_FILES.get(event.route.removesuffix(USER_SUFFIX))
    if not (path and event.route.endswith(USER_SUFFIX)):
        return False
    # An editor looks in the folder that is open. Copilot looks at the top of the worktree.
    folder = payload.path("workspace_roots") or event.folder
    if event.client == "copilot" and (location := locate(event.folder)):
        folder = location.root
    return _has_our_hooks(os.path.join(folder, path))


def is_echo(event: Event, payload: Payload) -> bool:
    """Whether this is the second of two calls that Claude Code's two files make for one event.

    Claude Code runs equal commands once, but the clients that borrow its files run both, with the
    same payload. The first leaves a mark, and the second takes it away.
    """
    if event.route != "claude" or event.client == "claude":
        return False
    location = locate(event.folder)
    names = ("settings.local.json", "settings.json")
    if not (location and all(_has_our_hooks(f"{location.root}/.claude/{n}") for n in names)):
        return False
    mark = hooks_file(location, "echoes", f"{zlib.crc32(ascii(payload.fields).encode()):08x}")
    try:
        os.makedirs(os.path.dirname(mark), exist_ok=True)
        os.close(os.open(mark, os.O_CREAT | os.O_EXCL))
    except FileExistsError:
        remove_quietly(mark)
        return True
    except OSError:
        pass
    return False


def _has_our_hooks(file: str) -> bool:
    return os.path.isfile(file) and b"repotector hook " in (read_optional(file) or b"")
