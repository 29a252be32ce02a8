"""Finds the client that started this hook."""

import os
import sys
from collections.abc import Iterator
from itertools import islice

from repotector.register.liveness import Process, ancestors, command_line

_SHELLS = "sh bash zsh dash ksh fish env uv uvx cmd powershell pwsh".split()
# On Windows our own command and a virtual environment's Python are each a further process.
_OWN_LAUNCHERS = ["repotector", "python"] if sys.platform == "win32" else []
_WRAPPERS = frozenset(_SHELLS + _OWN_LAUNCHERS)
_MOST_GENERATIONS = 4 + len(_OWN_LAUNCHERS)


def client_process(client: str) -> Process | None:
    """The client's process: the nearest ancestor that bears its name.

    If there is none, the visit ends only when its lease runs out.
    """
    return next((Process.of(pid) for pid, names in _near_ancestors() if client in names), None)


def launcher(client: str) -> Process | None:
    """The process that started this hook.

    That is the client or, if no ancestor bears its name, the nearest ancestor that is not a shell.
    VS Code has none to go by, since its hooks and its terminals descend from different processes.
    """
    if client == "vscode":
        return None
    others = (
        Process.of(pid) for pid, names in _near_ancestors() if _WRAPPERS.isdisjoint(names[:1])
    )
    return client_process(client) or next(others, None)


def _near_ancestors() -> Iterator[tuple[int, list[str]]]:
    """Each near ancestor, with the names of its program and of the script that this may run."""
    for pid in islice(ancestors(), _MOST_GENERATIONS):
        programs = [word for word in command_line(pid) if not word.startswith("-")][:2]
        yield pid, [os.path.basename(word).partition(".")[0].lower() for word in programs]
