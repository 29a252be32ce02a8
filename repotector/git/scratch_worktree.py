"""A folder in which any commit can be checked out, and which is no worktree of the user's clone.

It is a repository of its own that reads the clone's objects. So `git worktree list` does not show
it, and a build that runs git in it cannot move the user's branches.
"""

from __future__ import annotations

import os
import re
import time
from collections.abc import Iterable
from contextlib import suppress

from repotector.base.files import read_optional, remove_quietly, write_atomic
from repotector.base.text import encode_path
from repotector.git.location import locate
from repotector.git.private_objects import borrowing_files
from repotector.git.process import GitProcess, base_environment, with_settings
from repotector.git.repository import Repository, split_fields
from repotector.git.snapshot import SUBMODULE, Entry, Snapshot, diff

# The settings that decide which bytes a checkout writes.
_KEPT_SETTINGS = ("filter.", "lfs.", "core.autocrlf", "core.eol", "core.symlinks")
# Files are dated by a coarser clock than ours, in seconds.
_CLOCK_TICK = 0.05


class ScratchWorktree:
    """The caller holds a lock on `root` for as long as it uses this."""

    def __init__(self, repo: Repository, root: str) -> None:
        """`repo` may have private objects in view, and their commits can be checked out too."""
        self.root = root
        self._repo = repo
        self._git_dir = os.path.join(root, ".git")
        kept = {k: v or "true" for k, v in repo.config.items() if k.startswith(_KEPT_SETTINGS)}
        large_files = {"lfs.storage": os.path.join(repo.location.common_dir, "lfs")}
        environment = base_environment() | {"GIT_DIR": self._git_dir, "GIT_WORK_TREE": root}
        self._environment = with_settings(environment, large_files | kept)

    def check_out(self, commit: str, spared: Iterable[str] = ()) -> dict[str, Entry]:
        """Makes the files those of `commit`, and gives them by path.

        Whatever an earlier run left is removed, but for ignored files and the `spared` paths.
        """
        listing = diff(self._repo, Snapshot(None), Snapshot(commit))
        files = {path: change.new for path, change in listing.items() if change.new}
        self._write_git_folder(commit, spared)
        started = time.time()
        self._run("read-tree", "--reset", "-u", commit)
        self._run("clean", "-ffdq")
        if self._date_apart(files, started):
            self._run("update-index", "-q", "--refresh")
        for path in (path for path, entry in files.items() if entry.mode == SUBMODULE):
            self._check_out_submodule(path, files[path].oid)
        return files

    def untracked(self) -> list[str]:
        """The files and folders that are neither in the commit nor ignored by it."""
        arguments = ("--others", "--directory", "--exclude-per-directory=.gitignore", "-z")
        return [path.rstrip("/") for path in split_fields(self._run("ls-files", *arguments))]

    def modified(self) -> list[str]:
        """The files of the commit that have been changed or removed since it was checked out."""
        return split_fields(self._run("ls-files", "--modified", "-z"))

    def _write_git_folder(self, commit: str, spared: Iterable[str]) -> None:
        """Written anew each time, so that nothing which a killed run left in it matters."""
        # Builds read tags and branches, to work out a version or what has changed.
        refs = ("refs/heads", "refs/remotes", "refs/tags")
        patterns = "".join("/" + re.sub(r"([\\*?\[ ])", r"\\\1", path) + "\n" for path in spared)
        files = borrowing_files(self._repo) | {
            "HEAD": f"{commit}\n".encode(),
            "packed-refs": self._repo.run(
                "for-each-ref", "--format=%(objectname) %(refname)", *refs
            ),
            "info/exclude": encode_path(patterns),
        }
        os.makedirs(os.path.join(self._git_dir, "refs"), exist_ok=True)
        remove_quietly(os.path.join(self._git_dir, "index.lock"))
        for name, data in files.items():
            write_atomic(os.path.join(self._git_dir, name), data, durable=False)

    def _date_apart(self, paths: Iterable[str], started: float) -> bool:
        """Dates the files just written later than any before them. True if that moved a date.

        Python and mypy take a file for unchanged if its size and the second of its last change
        are the same, and two checkouts can fall in one second.
        """
        record = os.path.join(self._git_dir, "last-checkout")
        last = int(read_optional(record) or 0)
        is_too_soon = int(started) <= last
        latest = last + 1 if is_too_soon else int(time.time())
        for file in (os.path.join(self.root, path) for path in paths) if is_too_soon else ():
            with suppress(OSError):
                if not os.path.islink(file) and os.stat(file).st_ctime >= started - _CLOCK_TICK:
                    os.utime(file, (latest, latest))
        write_atomic(record, b"%d" % latest, durable=False)
        return is_too_soon

    def _check_out_submodule(self, path: str, commit: str) -> None:
        """One that the user has not checked out either stays empty."""
        for root in filter(None, (self._repo.root, self._repo.location.main_root)):
            source = os.path.realpath(os.path.join(root, path))
            if (location := locate(source)) and location.root == source:
                module = Repository(location, self._repo.object_format, None, base_environment())
                ScratchWorktree(module, os.path.join(self.root, path)).check_out(commit)
                return

    def _run(self, *arguments: str) -> bytes:
        return GitProcess(self.root, arguments, self._environment).finish()
