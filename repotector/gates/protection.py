"""Decides which changes to protected paths may be committed.

Those are the approved ones, and those that bring no new work, such as a merge or an undo.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property

from repotector.base.errors import RepotectorError
from repotector.gates.advance_approvals import is_next_change_approved
from repotector.gates.approvals import is_approved
from repotector.git.branches import Branch, integration_branch
from repotector.git.history import commit_ids, is_ancestor, merge_base
from repotector.git.location import checked_out_branch
from repotector.git.repository import Repository
from repotector.git.snapshot import REGULAR, Change, Entry, Snapshot, entry_at
from repotector.git.unfinished import merge_heads, squashed_head
from repotector.intent import INTENT_PATH
from repotector.intent.intent import Intent

_MOST_UNDONE = 10


class LocalRules:
    """What a checkout may do to protected paths. CI knows none of this, and asks a maintainer."""

    def __init__(self, repo: Repository, intent: Intent) -> None:
        self._repo = repo
        self._intent = intent

    def allow(self, path: str, change: Change, within: Snapshot) -> bool:
        """Whether the change is approved, in advance or as it is, or needs no approval."""
        return is_next_change_approved(self._repo, path) or self.cover(path, change, within)

    def allow_edit(self, path: str, text: str) -> bool:
        """Like `allow`, for an edit that is about to leave this text.

        `text` is empty if it is unknown.
        """
        repo = self._repo
        if is_next_change_approved(repo, path):
            return True
        old = self._at(repo.head, path)
        if not text:
            return False
        data = text.encode("utf-8", "replace")
        new = Entry(old.mode if old else REGULAR, repo.object_id(data))
        return new == old or self.cover(path, Change(old, new), Snapshot(None, {}, {new.oid: data}))

    def cover(self, path: str, change: Change, within: Snapshot) -> bool:
        """Whether the new content is approved, has landed already, or takes an edit back out."""
        repo = self._repo
        if is_approved(repo, path, change, within):
            return True
        if self._integration and self._fork and not self._is_on_integration:
            landed = (self._at(commit, path) for commit in (self._fork, self._integration.commit))
            if change.new in landed:
                return True
        free = [*self._undoings(path), *self._edits_by(self._arrivals, path)]
        return bool(free) and is_approved(repo, path, change, within, also=free)

    def committed_change(self, path: str) -> Change:
        """What the commits of this branch did to the path, since it left the integration branch."""
        head = self._repo.head
        return Change(self._at(self._fork or head, path), self._at(head, path))

    def _at(self, commit: str | None, path: str) -> Entry | None:
        return entry_at(self._repo, Snapshot(commit), path)

    @cached_property
    def _integration(self) -> Branch | None:
        with suppress(RepotectorError):
            return integration_branch(self._repo, self._intent.data["integrationBranch"])
        return None

    @cached_property
    def _is_on_integration(self) -> bool:
        branch = self._integration
        return not branch or branch.name == checked_out_branch(self._repo.location)

    @cached_property
    def _fork(self) -> str | None:
        head, branch = self._repo.head, self._integration
        return merge_base(self._repo, head, branch.commit) if head and branch else None

    def _undoings(self, path: str) -> Iterator[Change]:
        """The reverse of each latest edit that was made under the intent and has not landed."""
        repo = self._repo
        if repo.head is None:
            return
        is_on_branch = self._fork and not self._is_on_integration
        landed = [f"^{self._fork}"] if is_on_branch else ["--not", "--remotes"]
        walk = f"-{_MOST_UNDONE}", "--no-merges", repo.head, *landed
        for commit in commit_ids(repo, *walk, paths=[path]):
            parent = repo.find_commit(f"{commit}^")
            if self._at(parent, INTENT_PATH) is None:
                return
            undoing = Change(self._at(commit, path), self._at(parent, path))
            # Deleting a file is a change of its own, once the file is approved or has a history.
            if undoing.new or (commit == repo.head and not self._was_approved(path, undoing.old)):
                yield undoing

    def _was_approved(self, path: str, entry: Entry | None) -> bool:
        return is_approved(self._repo, path, Change(None, entry), Snapshot(None))

    @cached_property
    def _arrivals(self) -> list[tuple[str | None, str]]:
        """The commit ranges that are being merged, or squashed or cherry-picked from landed
        commits."""
        repo, branch = self._repo, self._integration
        if repo.head is None:
            return []

        def has_landed(commit: str) -> bool:
            return branch is not None and is_ancestor(repo, commit, branch.commit)

        tips = [*merge_heads(repo), *filter(has_landed, filter(None, [squashed_head(repo)]))]
        spans = [(merge_base(repo, repo.head, tip), tip) for tip in tips]
        if (picked := repo.find_commit("CHERRY_PICK_HEAD")) and has_landed(picked):
            spans.append((repo.find_commit(f"{picked}^"), picked))
        return spans

    def _edits_by(self, spans: Sequence[tuple[str | None, str]], path: str) -> Iterator[Change]:
        return (Change(self._at(start, path), self._at(end, path)) for start, end in spans)
