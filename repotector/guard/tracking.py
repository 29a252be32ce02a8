"""Tracks which files a visit's shell commands changed, and saves the worktree around each.

No command reports that itself. So each one that may write opens a window of time, and whatever
changes while it is open counts as the visit's. The window is stored as a file, so that its start is
measured by the same clock as the changed files.
"""

from __future__ import annotations

import os
import time
import zlib
from collections.abc import Collection, Sequence

from repotector.base.files import remove_quietly, write_cache
from repotector.base.hints import TYPE_CHECKING, NamedTuple
from repotector.base.packing import pack, read_packed
from repotector.guard.agent import Agent
from repotector.guard.event import SHELL, Event
from repotector.register.visits import Visit
from repotector.workspace.hook_trace import hooks_file
from repotector.workspace.workspace import Workspace

if TYPE_CHECKING:
    from repotector.rescue.copies import Copy

# No client reports a command that the person turned down, so its window must close by itself.
_UNREPORTED_SECONDS = 60
_CHECKERS = frozenset("pytest unittest tox jest vitest rspec test mypy tsc sleep".split())
_MAKERS = frozenset("git -u --update --fix --write --snapshot-update".split())
_WRITTEN_BY_HAND = tuple(".md .rst .py .ts .tsx .jsx .go .rs .java .kt .rb .c .h .cpp .cs".split())


class _Window(NamedTuple):
    opened: int
    closed: float
    named: list[str]
    writes_anywhere: bool
    began: int = 0
    """When it opened by the system's clock, which runs a little ahead of the disk's."""
    only_checks: bool = False
    """Whether its command runs tests or waits."""
    has_fixer: bool = False
    """Whether its command runs a formatter, which may have been given a whole folder."""

    def may_make(self, copy: Copy) -> bool:
        """Whether the command can be this version's writer. A test run writes no source files."""
        return not (self.only_checks and copy.path.endswith(_WRITTEN_BY_HAND))


def open_window(agent: Agent, named: Sequence[str], writes_anywhere: bool, has_fixer: bool) -> None:
    """Save the worktree, and note that a command starts. `named` are its paths and globs."""
    agent.may_write = True
    try:
        agent.uncommitted()
    finally:
        file = _file(agent, agent.ensure_visit(), agent.event.command)
        if not os.path.exists(file) or os.path.getmtime(file) + _UNREPORTED_SECONDS < time.time():
            words = agent.event.command.replace(";", " ").split()
            only_checks = not _CHECKERS.isdisjoint(words) and _MAKERS.isdisjoint(words)
            window = list(named), writes_anywhere, time.time_ns(), only_checks, has_fixer
            write_cache(file, pack(window))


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
    longest = float("inf") if command is not None else _UNREPORTED_SECONDS * 1e9
    windows = _read_windows(files, longest)
    changed = []
    if _claim_copies(agent, visit, windows):
        changed = agent.perform_for(visit, lambda there: _changed(there, visit, windows))
    if changed:
        agent.register.claims.touch(visit, changed)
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


def _read_windows(files: list[str], longest: float) -> list[_Window]:
    from repotector.rescue.files import changed_at

    windows = []
    for file in files:
        if stored := read_packed(file):
            opened = changed_at(file)
            windows.append(_Window(opened, opened + longest, *stored))
    return windows


def _claim_copies(agent: Agent, visit: Visit, windows: list[_Window]) -> bool:
    """Name the visit as the writer of what changed in its windows. False if nothing can have."""
    from repotector.guard.authorship import adds_words
    from repotector.rescue.copies import UNSURE
    from repotector.rescue.files import changed_at
    from repotector.rescue.saving import claim
    from repotector.rescue.store import StoreError

    if visit.worktree != agent.workspace.root:
        return True
    # A command that commits what it wrote leaves no uncommitted file, but it writes the index.
    indexed = changed_at(os.path.join(agent.workspace.location.git_dir, "index"))
    has_changes = False
    try:
        found, store = agent.uncommitted(), agent.saved_work
        for window in windows:
            new = {path: copy for path, copy in found.items() if copy.saved > window.began}
            recent = [path for path in new if window.opened <= new[path].changed <= window.closed]
            unnamed = [new[path] for path in recent if window.writes_anywhere]
            writers = {copy: UNSURE + visit.id for copy in unnamed if window.may_make(copy)}
            for path in _among(recent, window.named):
                is_guess = window.has_fixer and path not in window.named
                is_unsure = is_guess and adds_words(agent, new[path], window.began)
                writers[new[path]] = UNSURE + visit.id if is_unsure else visit.id
            claim(store, writers, visit.who, window.began)
            ended = store.run("SELECT 1 FROM copies WHERE ended > ? LIMIT 1", window.began)
            has_changes |= bool(new or ended) or indexed >= window.opened
    except (StoreError, OSError):
        return True  # The failure is reported where the work is saved.
    return has_changes


def _changed(workspace: Workspace, visit: Visit, windows: list[_Window]) -> list[str]:
    from repotector.rescue.files import changed_at
    from repotector.visits.attribution import delta_of

    delta = delta_of(workspace, visit)
    # A file that another visit is working on is this one's too only if the command names it.
    unclaimed = {*delta.unattributed, *delta.touched}
    candidates = unclaimed.union(workspace.snapshot.changes)
    times = {path: changed_at(os.path.join(visit.worktree, path)) for path in candidates}
    changed = set()
    for window in windows:
        recent = {path for path in candidates if window.opened <= times[path] <= window.closed}
        changed |= _among(recent, window.named)
        if window.writes_anywhere:
            changed |= recent & unclaimed
    return sorted(changed)


def _among(paths: Collection[str], named: Sequence[str]) -> set[str]:
    if not paths:
        return set()
    import fnmatch

    below = tuple(f"{name}/" if name else "" for name in named)
    globbed = (path for name in named for path in fnmatch.filter(paths, name))
    return {path for path in paths if f"{path}/".startswith(below)}.union(globbed)
