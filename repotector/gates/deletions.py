"""What committed deletions left broken, where only the state before them shows it.

Once `helpers.py` is gone, `import helpers` looks like a library. So the files deleted since the
baseline are put back, and the gate compares the two states.
"""

from __future__ import annotations

import os
from collections.abc import Mapping

from repotector.atlas.store import AtlasStore
from repotector.base.memo import remembered
from repotector.gates.finding import Finding
from repotector.gates.gate import Scene, StateGate, Step, is_judged
from repotector.gates.inventory import gates_version
from repotector.git.file_history import deleted_between
from repotector.git.process import GitError
from repotector.git.snapshot import Change, Entry, MissingBlobError, Snapshot, diff
from repotector.languages.registry import language_of

_MOST_COMMITS = 200


def left_by_deletions(
    gate: StateGate, store: AtlasStore, scene: Scene, baseline_commit: str | None
) -> list[Finding]:
    """What `gate` finds broken by the files that commits since `baseline_commit` have deleted."""
    head = scene.atlas.snapshot.commit
    if gate.compare is None or head is None or baseline_commit is None or baseline_commit == head:
        return []
    file = os.path.join(store.folder, f"deletions-{head[0]}")
    key = gates_version(), scene.intent.source, baseline_commit, head
    rows = remembered(file, key, lambda: _still_missed(gate, store, scene, baseline_commit, head))
    missed = {path: Entry(mode, oid) for path, mode, oid in rows}
    return [each._replace(is_inherited=True) for each in _compare(gate, store, scene, missed)]


def _still_missed(
    gate: StateGate, store: AtlasStore, scene: Scene, baseline_commit: str, head: str
) -> list[tuple[str, str, str]]:
    """The path, mode and id of the few deleted files that matter at `head`."""
    try:
        deleted = deleted_between(scene.atlas.repo, baseline_commit, head, _MOST_COMMITS)
        sources = {path: entry for path, entry in deleted.items() if language_of(path)}
        if not sources:
            return []
        committed = scene._replace(atlas=store.derive(scene.atlas, Snapshot(head)))
        findings = _compare(gate, store, committed, sources)
    except (GitError, MissingBlobError):
        return []  # A partial clone does not hold what was deleted.
    causes = {path for finding in findings for path in finding.causes}
    return [(path, entry.mode, entry.oid) for path, entry in sources.items() if path in causes]


def _compare(
    gate: StateGate, store: AtlasStore, scene: Scene, deleted: Mapping[str, Entry]
) -> list[Finding]:
    atlas, now = scene.atlas, scene.atlas.snapshot
    absent = (path for path in deleted if path not in now.changes and not atlas.file(path))
    restored = {path: Change(None, deleted[path]) for path in absent if not atlas.children(path)}
    if not restored or gate.compare is None:
        return []
    before = now._replace(changes={**now.changes, **restored})
    step = Step(scene, [store.derive(atlas, before)], diff(atlas.repo, before, now), store)
    return [each for each in gate.compare(step) if is_judged(each, scene.intent)]
