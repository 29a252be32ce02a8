"""The snapshot of the files on disk: untracked ones in, ignored ones out. It writes no object."""

from __future__ import annotations

import os
import re
from collections import defaultdict

from repotector.base.text import decode_path
from repotector.git.disk import DiskReading, Suspects, read_checked_out
from repotector.git.process import with_settings
from repotector.git.repository import READ_LIMIT, Repository
from repotector.git.snapshot import (
    RAW_DIFF,
    SUBMODULE,
    Change,
    Changes,
    Entry,
    Snapshot,
    entries_in,
    parse_raw_diff,
)
from repotector.git.strays import stray_folders

# How `git ls-files -v` tags untracked files, and those that `git diff` is told not to look at.
_UNTRACKED, _ASSUMED_UNCHANGED, _SKIP_WORKTREE = "?", "h", "Ss"


class WorktreeScan:
    """A scan of the worktree.

    Git starts at once, so the caller can do other work before `finish`.
    """

    def __init__(self, repo: Repository) -> None:
        self._repo = repo
        listing = ["ls-files", "-v", "--cached", "--others", "--exclude-standard", "-z"]
        if repo.location.may_be_sparse and repo.is_on("index.sparse"):
            listing.append("--sparse")
        self._listing = repo.start(*listing)
        compare = ("diff-index", *RAW_DIFF, repo.head or repo.empty_tree, "--")
        environment = repo.unfiltered_environment
        if (os.cpu_count() or 1) <= 2:
            # The listing is the slower of the two, and git's threads would take its core.
            environment = with_settings(environment, {"core.preloadIndex": "false"})
        self._comparing = repo.start(*compare, environment=environment)

    def abandon(self) -> None:
        self._comparing.stop()
        self._listing.stop()

    def finish(self) -> Snapshot:
        known, suspects = self._compared()
        listed = self._listed()
        strays = tuple(stray_folders(listed[_UNTRACKED], self._holds_tracked))
        for path in listed[_UNTRACKED]:
            # A trailing slash marks a repository or worktree nested in this one.
            if not (path.endswith("/") or path.startswith(strays)):
                suspects[path] = (known.pop(path).old if path in known else None, "")
        for path, entry in self._differing_on_disk(known, listed[_ASSUMED_UNCHANGED]).items():
            suspects[path] = (known.pop(path).old if path in known else entry, entry.mode)
        read = DiskReading(self._repo, suspects)
        changes = {path: c for path, c in (known | read.changes).items() if c.old != c.new}
        wanted = {change.new.oid for change in changes.values() if change.new}
        contents = {oid: data for oid, data in read.contents.items() if oid in wanted}
        skipped = [path for tag in _SKIP_WORKTREE for path in listed[tag]]
        held_back = sorted(self._edited(known, skipped))
        opaque = sorted({*read.opaque, *held_back, *strays})
        return Snapshot(self._repo.head, changes, contents, tuple(opaque), tuple(held_back))

    def _holds_tracked(self, folder: str) -> bool:
        return bool(self._repo.run("ls-files", "-z", "--", f":(literal){folder}"))

    def _compared(self) -> tuple[Changes, Suspects]:
        """The changes that git knows in full, and those that only the disk can tell."""
        known: Changes = {}
        suspects: Suspects = {}
        for _, path, (old, new) in parse_raw_diff(self._comparing.finish()):
            if new is None or new.oid.strip("0"):
                known[path] = Change(old, new)
            elif new.mode != SUBMODULE:
                suspects[path] = (old, new.mode)
        return known, suspects

    def _listed(self) -> defaultdict[str, list[str]]:
        """The paths by tag, without the ordinary tracked files."""
        # In a sparse checkout, skip-worktree marks only what is left out.
        tags = b"?h" if self._repo.is_on("core.sparsecheckout") else b"?hSs"
        listed = defaultdict(list)
        for tag, path in re.findall(rb"\0([%s]) ([^\0]+)" % tags, b"\0" + self._listing.finish()):
            listed[tag.decode()].append(decode_path(path))
        return listed

    def _differing_on_disk(self, known: Changes, paths: list[str]) -> dict[str, Entry]:
        """The index's entry for each of these files that has other bytes on disk."""
        repo = self._repo
        indexed = entries_in(repo, Snapshot(repo.head, known), paths) if paths else {}
        return {
            path: entry
            for path, entry in indexed.items()
            if entry.is_file and read_checked_out(repo, path, entry.oid, READ_LIMIT) is None
        }

    def _edited(self, known: Changes, skipped: list[str]) -> list[str]:
        """The skip-worktree files that were edited.

        No commit would take such an edit, so the snapshot names the file and leaves its content
        out.
        """
        entries = self._differing_on_disk(known, skipped).items()
        read = DiskReading(self._repo, {path: (entry, entry.mode) for path, entry in entries})
        return [*read.opaque, *(path for path, (old, new) in read.changes.items() if old != new)]


def worktree_snapshot(repo: Repository) -> Snapshot:
    return WorktreeScan(repo).finish()
