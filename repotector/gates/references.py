"""The earlier states that a finding is compared with: a parent of the change, and the baseline."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property

from repotector.atlas.atlas import Atlas
from repotector.atlas.store import AtlasStore
from repotector.gates.baseline import BASELINE_PATH
from repotector.gates.finding import Finding, Identity, Size
from repotector.gates.gate import Policy, Scene, StateGate
from repotector.gates.inventory import Inventory
from repotector.git.history import last_commit_touching
from repotector.git.renames import find_renames
from repotector.git.snapshot import Snapshot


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
        return file and Size(file.lines, file.size)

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
    ) -> None:
        """Without an inventory the old commit is never examined, which keeps a commit hook fast."""
        self._store = store
        self._candidate = candidate
        self._baseline = policy.baseline
        self._inventory = inventory

    @cached_property
    def commit(self) -> str | None:
        """A squash or a shallow clone loses the named commit. The one that wrote it is as good."""
        repo, head = self._candidate.repo, self._candidate.snapshot.commit
        named = self._baseline.commit and repo.find_commit(self._baseline.commit)
        return named or (head and last_commit_touching(repo, head, BASELINE_PATH))

    @cached_property
    def renames(self) -> dict[str, str]:
        snapshot = self._candidate.snapshot
        return find_renames(
            self._candidate.repo, Snapshot(self.commit or snapshot.commit), snapshot
        )

    @cached_property
    def _recomputed(self) -> set[Identity]:
        if self.commit is None or self._inventory is None:
            return set()
        return {finding.identity for finding in self._inventory.of_commit(self.commit)}

    @cached_property
    def _atlas(self) -> Atlas:
        return self._store.atlas(Snapshot(self.commit))

    def _listed_as(self, finding: Finding) -> Identity:
        if finding.identity in self._baseline.entries:
            return finding.identity
        return finding.identity_before(self.renames)

    def has(self, finding: Finding) -> bool:
        identity = self._listed_as(finding)
        return identity in self._baseline.entries or identity in self._recomputed

    def size_of(self, finding: Finding) -> Size | None:
        identity = self._listed_as(finding)
        if identity in self._baseline.entries or self._inventory is None:
            return self._baseline.entries.get(identity)
        file = self._atlas.file(identity[2]) if self.commit else None
        return file and Size(file.lines, file.size)
