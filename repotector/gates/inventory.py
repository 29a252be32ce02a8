"""Lists all findings in a snapshot, by updating those of the last commit that was examined."""

from __future__ import annotations

import os
import zlib
from functools import cache

from repotector.atlas.atlas import Atlas
from repotector.atlas.store import AtlasStore
from repotector.base.packing import code_version, store, stored
from repotector.gates.finding import UNSURE, Finding
from repotector.gates.gate import JudgedTree, Policy, StateGate, active_gates, findings_of
from repotector.git.process import GitError
from repotector.git.snapshot import MissingBlobError, Snapshot

_MOST_COMMITS = 12


@cache
def gates_version() -> str:
    """A checksum of the code that cached findings depend on."""
    return code_version("gates", "base", "intent")


class Inventory:
    """The findings of whole snapshots under one policy, cached for the latest commits."""

    def __init__(self, store: AtlasStore, policy: Policy) -> None:
        self._store = store
        self._policy = policy
        gates = active_gates(policy.intent).items()
        self.gates = {name: gate for name, gate in gates if isinstance(gate, StateGate)}
        # Of the baseline, only recorded sizes bear on what is found.
        sizes = sorted((key, tuple(size)) for key, size in policy.baseline.entries.items() if size)
        self._key = gates_version(), policy.intent.source, sizes
        slot = f"{zlib.crc32(repr(self._key).encode()) % 16:x}"
        self._file = os.path.join(store.folder, f"findings-{slot}")
        self._by_commit = stored(self._file, self._key) or {}

    def of(self, atlas: Atlas) -> list[Finding]:
        """All findings in the atlas, uncommitted changes included."""
        commit = atlas.snapshot.commit
        if commit is None:
            return self._from_scratch(atlas)
        if not atlas.snapshot.changes:
            return self.of_commit(commit, atlas)
        committed = self._store.derive(atlas, Snapshot(commit))
        known = self.of_commit(commit, committed)
        return self._updated(known, committed, atlas, committed.reconsidered)

    def of_commit(self, commit: str, atlas: Atlas | None = None) -> list[Finding]:
        """All findings in a commit. Its `atlas` is built if it is needed and not given."""
        if commit in self._by_commit:
            return list(map(Finding._make, self._by_commit[commit]))
        atlas = atlas or self._store.atlas(Snapshot(commit))
        findings = self._from_last_commit(atlas)
        # A gate that ran out of time may finish at the next try.
        if all(finding.effect != UNSURE for finding in findings):
            self._by_commit[commit] = list(map(tuple, findings))
            self._by_commit = dict(list(self._by_commit.items())[-_MOST_COMMITS:])
            store(self._file, self._key, self._by_commit)
        return findings

    def _from_last_commit(self, atlas: Atlas) -> list[Finding]:
        if not self._by_commit:
            return self._from_scratch(atlas)
        last = next(reversed(self._by_commit))
        try:
            earlier = self._store.derive(atlas, Snapshot(last))
        except (GitError, MissingBlobError):
            return self._from_scratch(atlas)
        return self._updated(self.of_commit(last), earlier, atlas, earlier.reconsidered)

    def _from_scratch(self, atlas: Atlas) -> list[Finding]:
        tree = JudgedTree(atlas, *self._policy)
        return [
            finding for gate in self.gates.values() for finding in findings_of(gate, tree, None)
        ]

    def _updated(
        self, known: list[Finding], earlier: Atlas, atlas: Atlas, reconsidered: set[str]
    ) -> list[Finding]:
        tree = JudgedTree(atlas, *self._policy)
        findings: list[Finding] = []
        for name, gate in self.gates.items():
            paths = gate.affected_paths(earlier, atlas, reconsidered)
            if paths is not None:
                findings += (each for each in known if each.gate == name and each.path not in paths)
            findings += findings_of(gate, tree, paths)
        return findings
