"""The place where checks run: a scratch worktree with its packages, kept between runs.

It lies in the user's cache folder. Anywhere inside the repository, Node, pytest and Cargo would
look upward and find the user's own checkout.
"""

from __future__ import annotations

import hashlib
import os
import re
import shutil
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import Any

from repotector.base.errors import RepotectorError
from repotector.base.files import write_atomic
from repotector.base.locks import try_lock
from repotector.base.packing import pack, read_packed
from repotector.checks.assertions import Outcome
from repotector.checks.borrowing import active_environments, borrow, installed_in, state_of
from repotector.checks.project_check import ProjectCheck
from repotector.checks.relocation import Relocation
from repotector.checks.script import run_command
from repotector.git.checkouts import checkouts
from repotector.git.location import Location
from repotector.git.process import users_environment
from repotector.git.repository import Repository
from repotector.git.scratch_worktree import ScratchWorktree
from repotector.git.snapshot import Entry

# A change to one of these files may change what must be installed.
DEPENDENCY_FILE = re.compile(
    r"(?:^|/)(?:[^/]*[.-]lock(?:\.json|\.ya?ml|b|file)?|npm-shrinkwrap\.json|package\.json|"
    r"pyproject\.toml|pylock[^/]*\.toml|setup\.(?:py|cfg)|(?:requirements|constraints)[^/]*"
    r"(?:/[^/]*)?\.(?:txt|in)|go\.(?:mod|sum)|Cargo\.toml|pom\.xml|[^/]*\.gradle(?:\.kts)?)$"
)
_MOST_AT_ONCE = 16
_UNUSED_SECONDS = 30 * 24 * 3600
# Without these, test runners wait for keys, cut their lines and colour them.
_UNATTENDED = {"CI": "true", "NO_COLOR": "1", "COLUMNS": "200"}


def scratch_home(location: Location) -> str:
    """The folder that holds this clone's scratch worktrees."""
    cache = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    clone = hashlib.sha256(os.fsencode(location.common_dir)).hexdigest()[:12]
    return os.path.join(os.path.realpath(cache), "repotector", clone)


class Scratch:
    """The first scratch worktree that nobody else is using, locked until `close`."""

    def __init__(self, repo: Repository, checks: Sequence[ProjectCheck]) -> None:
        self._repo = repo
        self._checks = checks
        self._folder = self._lock_free_folder(scratch_home(repo.location))
        self.root = os.path.join(self._folder, "tree")
        self._worktree = ScratchWorktree(repo, self.root)
        self._record = os.path.join(self._folder, "installed")
        # What each installed folder or finished setup was made from. Losing it costs only time.
        self._installed: dict[str, Any] = read_packed(self._record) or {}
        self._checkouts = [each.location.root for each in checkouts(repo)]

    def _lock_free_folder(self, home: str) -> str:
        os.makedirs(home, mode=0o700, exist_ok=True)
        os.utime(home)
        _remove_unused(os.path.dirname(home))
        for folder in (os.path.join(home, str(number)) for number in range(_MOST_AT_ONCE)):
            os.makedirs(folder, exist_ok=True)
            if lock := try_lock(os.path.join(folder, "lock")):
                self._lock = lock
                return folder
        raise RepotectorError(
            f"no scratch worktree is free in {home}",
            "wait for a running check, and see that this disk has room",
        )

    def run(self, check: ProjectCheck, commit: str, watch: Callable[[str], None]) -> Outcome:
        """Runs the check on exactly the files of `commit`. `watch` is shown its output so far."""
        spared = self._installed.get("spared", [])
        files = self._worktree.check_out(commit, spared)
        relocation = self._borrow_packages(files)

        def run(command: str) -> Outcome:
            variables = _UNATTENDED | relocation.environment(users_environment())
            return run_command(
                relocation.moved(command), self.root, check.timeout, variables, watch
            )

        needs = sorted((path, files[path].oid) for path in filter(DEPENDENCY_FILE.search, files))
        key = f"setup {check.setup}"
        if check.setup and self._installed.get(key) != needs:
            self._note(key, None)
            outcome = run(check.setup)
            if outcome.trouble or outcome.status:
                why = outcome.trouble or f"the exit status was {outcome.status}"
                return outcome._replace(trouble=f"its setup failed: {why}")
            spared = self._spare(self._worktree.untracked())
            self._note(key, needs)
            self._worktree.check_out(commit, spared)
        return run(check.run)

    def rewritten(self) -> list[str]:
        """The tracked files that the last run changed, but for those that installers touch."""
        return [path for path in self._worktree.modified() if not DEPENDENCY_FILE.search(path)]

    def _borrow_packages(self, files: Mapping[str, Entry]) -> Relocation:
        """Copies what the user has installed, unless a setup installs packages here itself."""
        lenders = [] if any(each.setup for each in self._checks) else [self._repo.root]
        installed = installed_in(lenders and [*lenders, *self._checkouts[:1]], files)
        folders = {path.rpartition("/")[0] for path in files}
        committed = [
            path for path in installed if any(f"{f}/".startswith(f"{path}/") for f in folders)
        ]
        inside = {path: installed[path] for path in installed if path not in committed}
        copies = {source: os.path.join(self.root, path) for path, source in inside.items()}
        commands = (command for each in self._checks for command in (each.run, each.setup))
        for source in active_environments(commands, Relocation(self._checkouts, self.root)):
            name = hashlib.sha256(os.fsencode(source)).hexdigest()[:8]
            copies.setdefault(source, os.path.join(self._folder, name))
        relocation = Relocation(self._checkouts, self.root, copies)
        self._spare(list(inside))
        self._give_back(keep=set(copies.values()))
        for source, target in copies.items():
            state = state_of(source)
            if self._installed.get(f"copy {target}") != state or not os.path.isdir(target):
                self._note(f"copy {target}", [])
                borrow(source, target, relocation)
                self._note(f"copy {target}", state)
        return relocation

    def _give_back(self, keep: set[str]) -> None:
        """Removes the copies that are no longer wanted, so that no setup builds on hard links."""
        for key in [key for key in self._installed if key.startswith("copy ")]:
            if self._installed[key] is not None and key.removeprefix("copy ") not in keep:
                shutil.rmtree(key.removeprefix("copy "), ignore_errors=True)
                self._note(key, None)

    def _spare(self, paths: list[str]) -> list[str]:
        """Keeps these from being cleaned away, also where `.gitignore` does not name them."""
        spared = sorted({*self._installed.get("spared", []), *paths})
        self._note("spared", spared)
        return spared

    def _note(self, key: str, value: object) -> None:
        if self._installed.get(key) != value:
            self._installed[key] = value
            write_atomic(self._record, pack(self._installed), durable=False)

    def close(self) -> None:
        self._lock.close()


def _remove_unused(folder_of_all_clones: str) -> None:
    """Removes the scratch worktrees of clones that have run no check for a month."""
    for entry in os.scandir(folder_of_all_clones):
        with suppress(OSError):
            is_ours = re.fullmatch(r"[0-9a-f]{12}", entry.name)
            if is_ours and time.time() - entry.stat().st_mtime > _UNUSED_SECONDS:
                shutil.rmtree(entry.path)
