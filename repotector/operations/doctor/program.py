"""Whether the `repotector` that clients and hooks find on the PATH starts, and serves."""

from __future__ import annotations

import json
import shutil
import subprocess
import threading
from collections.abc import Iterator
from typing import Any

from repotector import __version__
from repotector.base.text import count, decode, show_path
from repotector.install.settings import NAME
from repotector.operations.doctor.health import AMBER, GREEN, RED, Health
from repotector.workspace.wiring import NOT_ON_PATH
from repotector.workspace.workspace import Workspace

_TIMEOUT_SECONDS = 30
_REINSTALL = "install Repotector again, with its command in a folder on the PATH"
_HELLO = {
    "protocolVersion": "2025-11-25",
    "capabilities": {},
    "clientInfo": {"name": "repotector-doctor", "version": __version__},
}


def command(workspace: Workspace) -> Iterator[Health]:
    found = shutil.which(NAME)
    if found is None:
        yield Health("command", RED, NOT_ON_PATH, _REINSTALL)
        return
    said = next(_replies(workspace, "--version", []), "").strip()
    if said == f"{NAME} {__version__}":
        yield Health("command", GREEN, f"{said} at {show_path(found)}")
    elif said.startswith(f"{NAME} "):
        yield Health(
            "command", AMBER, f"the PATH has {said}, and this is {__version__}", _REINSTALL
        )
    else:
        yield Health(
            "command", RED, f"{show_path(found)} is broken, or another program", _REINSTALL
        )


def server(workspace: Workspace) -> Iterator[Health]:
    requests: list[dict[str, Any]] = [
        {"id": 1, "method": "initialize", "params": _HELLO},
        {"method": "notifications/initialized"},
        {"id": 2, "method": "tools/list"},
    ]
    tools = []
    for line in _replies(workspace, "mcp", requests):
        try:
            if (reply := json.loads(line)).get("id") == 2:
                tools = [tool["name"] for tool in reply["result"]["tools"]]
                break
        except (ValueError, KeyError, TypeError, AttributeError):
            break
    if "handshake" in tools:
        yield Health("mcp", GREEN, f"the server starts, and offers {count(len(tools), 'tool')}")
    else:
        yield Health("mcp", RED, "`repotector mcp` did not list its tools", _REINSTALL)


def _replies(workspace: Workspace, word: str, requests: list[dict[str, Any]]) -> Iterator[str]:
    """The lines that `repotector WORD` answers to these requests.

    The program is found by our own name, and never taken from a file of the repository.
    """
    try:
        process = subprocess.Popen(
            [NAME, word],
            cwd=workspace.repo.root,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            bufsize=0,
        )
    except OSError:
        return
    watchdog = threading.Timer(_TIMEOUT_SECONDS, process.kill)
    watchdog.start()
    with process:
        assert process.stdin and process.stdout
        try:
            for request in requests:
                process.stdin.write(json.dumps({"jsonrpc": "2.0", **request}).encode() + b"\n")
            yield from map(decode, process.stdout)
        except BrokenPipeError:
            return
        finally:
            watchdog.cancel()
            process.kill()
