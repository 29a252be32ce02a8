"""The earlier states that a finding is compared with: a parent of the change, and the baseline."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import cached_property

from repotector.atlas.atlas import Atlas
from repotector.atlas.store import AtlasStore
from repotector.gates.baseline import BASELINE_PATH, Baseline
from repotector.gates.finding import Finding, Identity, Size, moved_identity
from repotector.gates.gate import Policy, Scene, StateGate
from repotector.gates.inventory import Inventory
from repotector.gates.sizes import size_of
from repotector.git.file_history import first_commit_with, last_commit_touching
from repotector.git.history import is_cut_off
from repotector.git.renames import find_renames, trace_renames
from repotector.git.snapshot import Snapshot
from repotector.intent.intent import INTENT_PATH


class Parent:
    """A snapshot that the candidate was made from. Only the files asked about are examined."""

    def __init__(
        self, store: AtlasStore, candidate: Atlas, snapshot: Snapshot, policy: Policy
    ) -> None:
        self.atlas = store.derive(candidate, snapshot)
        self._candidate = candidate
        self._scene = Scene(self.atlas, *policy)
        self._known: set[Identity] = set()

    @cached_property
    def renames(self) -> dict[str, str]:
        return find_renames(self.atlas.repo, self.atlas.snapshot, self._candidate.snapshot)

    def examine(self, gate: StateGate, findings: Iterable[Finding]) -> None:
        """Learn what `gate` found here on the files of these findings."""
        paths = {self._old_path(finding.path) for finding in findings}
        if paths:
            self._known.update(finding.identity for finding in gate.find(self._scene, paths))

    def has(self, finding: Finding) -> bool:
        known = self._known
        return finding.identity in known or finding.identity_before(self.renames) in known

    def size_of(self, finding: Finding) -> Size | None:
        file = self.atlas.file(self._old_path(finding.path))
        return file and size_of(self.atlas, file)

    def _old_path(self, path: str) -> str:
        return path if self.atlas.file(path) else self.renames.get(path, path)


class Floor:
    """The baseline. What it does not list is looked for in the commit that it was taken at."""

    def __init__(
        self,
        store: AtlasStore,
        candidate: Atlas,
        policy: Policy,
        inventory: Inventory | None,
        head: str | None,
    ) -> None:
        """`head` is a commit that holds this baseline, or that it is about to be added to.

        Without an inventory the old commit is never examined, which keeps a commit hook fast.
        """
        self._store = store
        self._candidate = candidate
        self._repo = candidate.repo
        self._baseline = policy.baseline
        self._inventory = inventory
        self._head = head

    @cached_property
    def _named(self) -> str | None:
        return self._baseline.commit and self._repo.find_commit(self._baseline.commit)

    @cached_property
    def commit(self) -> str | None:
        """A squash loses the named commit, and the one that wrote the baseline is as good.

        With no baseline, the floor is the day that the intent came.
        """
        head = self._head
        if self._named or head is None:
            return self._named
        if self._baseline.commit or self._baseline.entries:
            return last_commit_touching(self._repo, head, BASELINE_PATH) or head
        return first_commit_with(self._repo, head, INTENT_PATH) or head

    @cached_property
    def is_blind(self) -> bool:
        """Whether a shallow clone hides the commit, so that only the listed debt is known."""
        return not self._named and self.commit is not None and is_cut_off(self._repo, self.commit)

    @cached_property
    def _renames(self) -> dict[str, str]:
        snapshot = self._candidate.snapshot
        return find_renames(self._repo, Snapshot(self.commit or snapshot.commit), snapshot)

    @cached_property
    def _traced_renames(self) -> dict[str, str]:
        snapshot = self._candidate.snapshot
        if self.commit is None or snapshot.commit is None:
            return {}
        return trace_renames(self._repo, self.commit, snapshot)

    @cached_property
    def _recomputed(self) -> set[Identity]:
        if self._inventory is None or self.commit is None or self.is_blind:
            return set()
        return {finding.identity for finding in self._inventory.of_commit(self.commit)}

    @cached_property
    def _atlas(self) -> Atlas:
        return self._store.atlas(Snapshot(self.commit))

    def _identities(self, finding: Finding) -> Iterator[Identity]:
        """What it may have been called, the cheapest guess first."""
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
            is_examined = self._inventory is not None and self.commit and not self.is_blind
            if is_examined and (file := self._atlas.file(identity[2])):
                return size_of(self._atlas, file)
        return None
