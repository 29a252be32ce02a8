"""Tracks which files a visit's shell commands changed.

No command reports that itself. So each one that may write opens a window of time, and whatever
changes while it is open counts as the visit's. The window is stored as a file, so that its start is
measured by the same clock as the changed files.
"""

from __future__ import annotations

import os
import sys
import time
import zlib
from collections.abc import Collection, Sequence

from repotector.base.files import remove_quietly, write_cache
from repotector.base.packing import pack, read_packed
from repotector.guard.agent import Agent
from repotector.guard.event import SHELL, Event
from repotector.register.visits import Visit
from repotector.workspace.hook_trace import hooks_file
from repotector.workspace.workspace import Workspace

# No client reports a command that the person turned down, so its window must close by itself.
_UNREPORTED_SECONDS = 60


def open_window(agent: Agent, named: Sequence[str], writes_anywhere: bool) -> None:
    """Note that a command starts. `named` are the paths and globs in it."""
    file = _file(agent, agent.ensure_visit(), agent.event.command)
    if not os.path.exists(file) or os.path.getmtime(file) + _UNREPORTED_SECONDS < time.time():
        write_cache(file, pack((list(named), writes_anywhere)))


def collect(agent: Agent, visit: Visit, command: str | None = None) -> list[str]:
    """Close the window of this command, or all of them, and claim what was changed in it."""
    folder = hooks_file(agent.workspace.location, "windows")
    if command is not None:
        files = list(filter(os.path.exists, [_file(agent, visit, command)]))
    else:
        names = os.listdir(folder) if os.path.isdir(folder) else []
        files = [os.path.join(folder, name) for name in names if name.startswith(visit.id)]
    if not files:
        return []
    from repotector.guard.authorship import note_contents

    longest = float("inf") if command is not None else _UNREPORTED_SECONDS * 1e9
    changed = agent.perform_for(visit, lambda there: _changed(there, visit, files, longest))
    if changed:
        with agent.register.transaction:
            agent.register.claims.touch(visit, changed)
            note_contents(agent, visit, changed)
    for file in files:
        remove_quietly(file)
    return changed


def collect_from_outside(workspace: Workspace, visit_id: str) -> None:
    """Claim what the visit's running commands have changed so far.

    This is for a departure in the middle of a shell call, whose end no hook has seen yet.
    """
    from repotector.workspace.register_access import find_visit

    visit = find_visit(workspace, visit_id)
    if visit and visit.agent_key and visit.is_open:
        # Its own workspace, so that the departure reads the files afresh afterwards.
        with Workspace(workspace.root, location=workspace.location) as own:
            collect(Agent(Event(SHELL, ""), own), visit)


def _file(agent: Agent, visit: Visit, command: str) -> str:
    number = zlib.crc32(ascii(command).encode())
    return hooks_file(agent.workspace.location, "windows", f"{visit.id}-{number:08x}")


def _changed(workspace: Workspace, visit: Visit, files: list[str], longest: float) -> list[str]:
    from repotector.visits.attribution import delta_of

    delta = delta_of(workspace, visit)
    # A file that another visit is working on is this one's too only if the command names it.
    unclaimed = {*delta.unattributed, *delta.touched}
    candidates = unclaimed.union(workspace.snapshot.changes)
    times = {path: _changed_at(os.path.join(visit.worktree, path)) for path in candidates}
    changed = set()
    for file in files:
        if window := read_packed(file):
            named, writes_anywhere = window
            opened = _changed_at(file)
            recent = {path for path in candidates if 0 <= times[path] - opened <= longest}
            changed |= _among(recent, named)
            if writes_anywhere:
                changed |= recent & unclaimed
    return sorted(changed)


def _among(paths: Collection[str], named: Sequence[str]) -> set[str]:
    import fnmatch

    below = tuple(f"{name}/" if name else "" for name in named)
    globbed = (path for name in named for path in fnmatch.filter(paths, name))
    return {path for path in paths if f"{path}/".startswith(below)}.union(globbed)


def _changed_at(file: str) -> int:
    """When the file last changed, in nanoseconds, or its folder if the file is gone.

    It uses the status change time, which a move or a copy cannot set back.
    """
    while True:
        try:
            status = os.lstat(file)
        except OSError:
            if file == os.path.dirname(file):
                return 0
            file = os.path.dirname(file)
        else:
            # On Windows the first is the time of creation, which a copy renews.
            return max(status.st_ctime_ns, status.st_mtime_ns if sys.platform == "win32" else 0)
