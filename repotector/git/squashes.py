"""Recognises commits whose changes reached a branch under other ids: squashed, or rebased."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from repotector.base.packing import store, stored
from repotector.git.history import is_ancestor, merge_base
from repotector.git.process import GitError
from repotector.git.repository import Repository, literal_pathspecs, split_fields

_MOST_OWN_COMMITS = 20
_MOST_PATHSPECS = 200
_FORMAT = 2
_MOST_REMEMBERED = 1000
# One line of context: had the branch changed that line first, the merge would have conflicted.
_PATCH = ("diff-tree", "--stdin", "--always", "-p", "-U1", "--full-index", "--no-renames")


class MergeStatus(NamedTuple):
    """How much of a commit's history the integration branch holds."""

    fork: str | None
    """The merge base of the commit and the integration branch."""
    squashed: str | None = None
    """The last commit past the fork whose changes, with all before it, the branch has received."""

    def is_merged(self, commit: str | None) -> bool:
        return commit in (self.fork, self.squashed)


class _FileEdit(NamedTuple):
    file: bytes
    result: bytes
    lines: bytes
    """The removed and added lines with their context, without line numbers."""


class MergeStatuses:
    """Works out the status of commits, and caches it so that old worktrees cost no git call."""

    def __init__(self, repo: Repository, branch: str) -> None:
        self._repo = repo
        self._branch = branch
        self._file = os.path.join(repo.location.cache_dir, "standings-1")
        self._known: dict[str, tuple[str, str | None, str | None]] = (
            stored(self._file, _FORMAT) or {}
        )
        self._is_changed = False
        self._still_held: dict[str, bool] = {}

    def of(self, commit: str) -> MergeStatus:
        if commit == self._branch:
            return MergeStatus(commit)
        asked_at, fork, squashed = self._known.get(commit, ("", None, None))
        if asked_at == self._branch:
            return MergeStatus(fork, squashed)
        # What was merged stays merged, unless the branch was rewritten.
        if not (commit in (fork, squashed) and self._branch_holds(asked_at)):
            fork = merge_base(self._repo, commit, self._branch)
            squashed = None
            if fork and fork not in (commit, self._branch):
                # A partial clone may lack the blobs to tell by. The commits then count as work.
                with suppress(GitError):
                    squashed = self._last_squashed(commit, fork)
        # A missing merge base may yet be fetched.
        if fork:
            self._known[commit] = self._branch, fork, squashed
            self._is_changed = True
        return MergeStatus(fork, squashed)

    def save(self) -> None:
        if self._is_changed:
            store(self._file, _FORMAT, dict(list(self._known.items())[-_MOST_REMEMBERED:]))

    def _branch_holds(self, earlier: str) -> bool:
        if earlier not in self._still_held:
            self._still_held[earlier] = is_ancestor(self._repo, earlier, self._branch)
        return self._still_held[earlier]

    def _last_squashed(self, tip: str, fork: str) -> str | None:
        """The last commit up to `tip` whose changes since `fork` have all reached the branch.

        A file's change has done so if the branch ever held that content, or made the same edit.
        """
        run = self._repo.run
        paths = split_fields(run("diff-tree", "-r", "-z", "--name-only", fork, tip))
        if not paths:
            return tip
        pathspecs = literal_pathspecs(paths[:_MOST_PATHSPECS])
        history = ("rev-list", "--no-merges", "--full-history", self._branch, f"^{fork}")
        since = run(*history, "--", *pathspecs)
        if not since:
            return None
        patches = self._patches(since, pathspecs if len(paths) <= _MOST_PATHSPECS else [])
        arrived = [edit for _, edits in patches for edit in edits]
        results = {(edit.file, edit.result) for edit in arrived}
        lines = {(edit.file, edit.lines) for edit in arrived if edit.lines}
        own = run("rev-list", "--first-parent", f"-{_MOST_OWN_COMMITS}", tip, f"^{fork}", "--")
        against_fork = own.replace(b"\n", f" {fork}\n".encode())
        for commit, edits in self._patches(against_fork, []):
            found = [(e.file, e.result) in results or (e.file, e.lines) in lines for e in edits]
            if found and all(found):
                return commit
        return None

    def _patches(
        self, commits: bytes, pathspecs: list[str]
    ) -> Iterator[tuple[str, list[_FileEdit]]]:
        output = self._repo.run(*_PATCH, "--", *pathspecs, stdin=commits)
        parts = re.split(rb"(?m)^([0-9a-f]{40,64})$", output)
        for commit, patch in zip(parts[1::2], parts[2::2], strict=True):
            yield commit.decode(), [_file_edit(part) for part in patch.split(b"\ndiff --git ")[1:]]


def _file_edit(patch: bytes) -> _FileEdit:
    header, _, hunks = patch.partition(b"\n@@")
    result = b" ".join(re.findall(rb"(?m)^(?:index \w+\.\.|new mode )(\w+)", header))
    lines = b"\n".join(
        line for line in hunks.split(b"\n")[1:] if line.startswith((b"+", b"-", b" "))
    )
    return _FileEdit(header.partition(b"\n")[0], result, lines)
