"""The earlier states that a finding is compared with: a parent of the change, and the baseline."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, cached_property
from typing import TypeVar

from repotector.atlas.atlas import Atlas
from repotector.atlas.store import AtlasStore
from repotector.gates.baseline import BASELINE_PATH, Baseline
from repotector.gates.finding import Finding, Identity, Size, moved_identity
from repotector.gates.gate import JudgedTree, Policy, StateGate
from repotector.gates.inventory import Inventory
from repotector.gates.sizes import size_at, size_of
from repotector.git.file_history import first_commit_with, last_commit_touching
from repotector.git.history import commits_with_parents, is_cut_off
from repotector.git.process import GitError
from repotector.git.renames import find_renames, trace_renames
from repotector.git.repository import TooLargeError
from repotector.git.snapshot import MissingBlobError, Snapshot
from repotector.intent import INTENT_PATH

Answer = TypeVar("Answer")
Growth = list[tuple[Size | None, Sequence[Size | None]]]

_MOST_COMMITS = 200


class Parent:
    """A snapshot that the candidate was made from. Only the files asked about are examined."""

    def __init__(
        self, store: AtlasStore, candidate: Atlas, snapshot: Snapshot, policy: Policy
    ) -> None:
        self.atlas = store.derive(candidate, snapshot)
        self._candidate = candidate
        self._tree = JudgedTree(self.atlas, *policy)
        self._known: set[Identity] = set()

    @cached_property
    def renames(self) -> dict[str, str]:
        return find_renames(self.atlas.repo, self.atlas.snapshot, self._candidate.snapshot)

    def examine(self, gate: StateGate, findings: Iterable[Finding]) -> None:
        """Learn what `gate` found here on the files of these findings."""
        paths = {self._old_path(finding.path) for finding in findings}
        if paths:
            self._known.update(finding.identity for finding in gate.find(self._tree, paths))

    def has(self, finding: Finding) -> bool:
        known = self._known
        return finding.identity in known or finding.identity_before(self.renames) in known

    def size_of(self, finding: Finding) -> Size | None:
        file = self.atlas.file(self._old_path(finding.path))
        return file and size_of(self.atlas, file)

    def growth_of(self, finding: Finding) -> Growth:
        return []

    def _old_path(self, path: str) -> str:
        return path if self.atlas.file(path) else self.renames.get(path, path)


class BaselineReference:
    """The baseline as a `Reference`.

    What it does not list is looked for in the commit that it was taken at.
    """

    def __init__(
        self,
        store: AtlasStore,
        candidate: Atlas,
        policy: Policy,
        inventory: Inventory | None,
        head: str | None,
    ) -> None:
        """Wrap the policy's baseline.

        `head` is a commit that holds it, or that it is about to be added to. Without an inventory
        the old commit is never examined, which keeps a commit hook fast.
        """
        self._store = store
        self._candidate = candidate
        self._repo = candidate.repo
        self._baseline = policy.baseline
        self._inventory = inventory
        self._head = head

    @cached_property
    def _named_commit(self) -> str | None:
        commit = self._baseline.commit
        return commit if commit and self._repo.has_commit(commit) else None

    @cached_property
    def commit(self) -> str | None:
        """The commit that the baseline was taken at.

        If a squash has lost it, the one that wrote the baseline; with no baseline, the one that
        added the intent.
        """
        head = self._head
        if self._named_commit or head is None:
            return self._named_commit
        if self._baseline.commit or self._baseline.entries:
            return last_commit_touching(self._repo, head, BASELINE_PATH) or head
        return first_commit_with(self._repo, head, INTENT_PATH) or head

    @cached_property
    def remedy(self) -> str:
        """What to do if this clone hides the commit, so that only the listed debt is known."""
        is_hidden = not self._named_commit and self.commit and is_cut_off(self._repo, self.commit)
        return "run `git fetch --unshallow`" if is_hidden else ""

    def _from_history(self, read: Callable[[], Answer]) -> Answer | None:
        """The result of `read`, or None if a partial or damaged clone lacks the history for it."""
        try:
            return read()
        except (GitError, MissingBlobError):
            self.remedy = self._repo.missing_object_hint
            return None

    @cached_property
    def _renames(self) -> dict[str, str]:
        now = self._candidate.snapshot
        then = Snapshot(self.commit or now.commit)
        return self._from_history(lambda: find_renames(self._repo, then, now)) or {}

    @cached_property
    def _traced_renames(self) -> dict[str, str]:
        commit, now = self.commit, self._candidate.snapshot
        if commit is None or now.commit is None:
            return {}
        return self._from_history(lambda: trace_renames(self._repo, commit, now)) or {}

    @cached_property
    def _recomputed(self) -> set[Identity]:
        inventory, commit = self._inventory, self.commit
        if inventory is None or commit is None or self.remedy:
            return set()
        found = self._from_history(lambda: inventory.of_commit(commit))
        return {finding.identity for finding in found or ()}

    @cached_property
    def _atlas(self) -> Atlas | None:
        if self._inventory is None or self.commit is None or self.remedy:
            return None
        return self._from_history(lambda: self._store.atlas(Snapshot(self.commit)))

    def _identities(self, finding: Finding) -> Iterator[Identity]:
        """The identities that the finding may have had in the baseline, the cheapest to find
        first."""
        yield finding.identity
        yield finding.identity_before(self._renames)
        if self._inventory is not None:
            yield finding.identity_before(self._traced_renames)

    def moved_baseline(self) -> Baseline:
        """The baseline with each entry at the path that its file has now."""
        moves = {old: new for new, old in (self._traced_renames | self._renames).items()}
        entries = self._baseline.entries.items()
        return self._baseline._replace(
            entries={moved_identity(identity, moves): size for identity, size in entries}
        )

    def has(self, finding: Finding) -> bool:
        listed = self._baseline.entries
        return any(each in listed or each in self._recomputed for each in self._identities(finding))

    def size_of(self, finding: Finding) -> Size | None:
        for identity in self._identities(finding):
            if identity in self._baseline.entries:
                return self._baseline.entries[identity]
            _, _, path, _ = identity
            if self._atlas and (file := self._atlas.file(path)):
                return size_of(self._atlas, file)
        return None

    def growth_of(self, finding: Finding) -> Growth:
        paths = dict.fromkeys(path for _, _, path, _ in self._identities(finding))

        @cache
        def size(commit: str) -> Size | None:
            return next(filter(None, (size_at(self._repo, commit, path) for path in paths)), None)

        if not (self.commit and self._head) or self.remedy:
            return []
        walk = f"--max-count={_MOST_COMMITS}", f"{self.commit}..{self._head}"
        try:
            commits = commits_with_parents(self._repo, *walk, paths=paths)
            return [(size(commit), list(map(size, parents))) for commit, *parents in commits]
        except (GitError, TooLargeError):
            return []
