"""Finds the agent that runs this command from its shell, so that it acts for that agent's visit.

The hook before the shell call announces the command. A process is that command if it has the
announced words and was started by the same client.
"""

from __future__ import annotations

import os
import sys
import time
import zlib
from collections.abc import Sequence

from repotector.base.errors import RepotectorError
from repotector.base.files import remove_quietly, write_cache
from repotector.base.hints import NamedTuple
from repotector.base.packing import pack, read_packed
from repotector.git.location import Location
from repotector.register.liveness import Process, ancestors, this_machine

# No client reports a call that the person turned down.
_LONGEST_SECONDS = 600
# What each client sets for the commands that its agent runs.
_VARIABLES = {
    "claude": "CLAUDECODE",
    "codex": "CODEX_THREAD_ID",
    "gemini": "GEMINI_CLI",
    "copilot": "COPILOT_CLI",
    "cursor": "CURSOR_AGENT",
    "vscode": "COPILOT_AGENT",
    "opencode": "OPENCODE",
}


class Call(NamedTuple):
    agent_key: str
    client: str
    launcher: Process | None
    commands: Sequence[tuple[Sequence[int], bool]]
    """For each command: the `digests` of its literal arguments, and whether those are all it
    has."""


def digests(words: Sequence[str]) -> list[int]:
    """Checksums to store in place of the words, which may hold a secret."""
    return [zlib.crc32(ascii(word).encode()) for word in words]


def announce(location: Location, line: str, call: Call) -> None:
    plain = (call.agent_key, call.client, call.launcher and tuple(call.launcher), call.commands)
    write_cache(_file(location, call.agent_key, line), pack(plain))


def withdraw(location: Location, line: str, agent_key: str) -> None:
    remove_quietly(_file(location, agent_key, line))


def calling_agent(location: Location) -> str:
    """The key of the agent whose shell call this process is. Empty for anybody else's."""
    keys = {call.agent_key for call in _announced(location) if _is_this_process(call)}
    if len(keys) > 1:
        raise RepotectorError(
            "several agents are running this very command", "try again, or name your visit"
        )
    return keys.pop() if keys else ""


def _announced(location: Location) -> list[Call]:
    folder = _folder(location)
    calls = []
    for name in os.listdir(folder) if os.path.isdir(folder) else ():
        file = os.path.join(folder, name)
        try:
            is_stale = abs(time.time() - os.path.getmtime(file)) > _LONGEST_SECONDS
        except FileNotFoundError:
            continue
        if is_stale:
            remove_quietly(file)
        elif stored := read_packed(file):
            key, client, launcher, commands = stored
            calls.append(Call(key, client, launcher and Process(*launcher), commands))
    return calls


def _is_this_process(call: Call) -> bool:
    given = digests(sys.argv[1:])
    if not any(_matches(given, words, is_whole) for words, is_whole in call.commands):
        return False
    is_marked = _VARIABLES[call.client] in os.environ
    launcher = call.launcher
    # Windows forgets the parents of a process once one of them has exited, as Git's shell does.
    has_lineage = sys.platform != "win32"
    if not (launcher and has_lineage) or launcher.machine != this_machine() or launcher.is_gone:
        return is_marked
    # An editor starts the person's terminals too.
    return launcher.pid in ancestors() and (is_marked or not os.isatty(0))


def _matches(given: list[int], announced: Sequence[int], is_whole: bool) -> bool:
    if is_whole:
        return given == list(announced)
    return bool(announced) and set(announced) <= set(given)


def _folder(location: Location) -> str:
    return os.path.join(location.cache_dir, "calls", f"{digests([location.root])[0]:08x}")


def _file(location: Location, agent_key: str, line: str) -> str:
    return os.path.join(_folder(location), "{:08x}-{:08x}".format(*digests([agent_key, line])))
