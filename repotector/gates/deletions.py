"""What earlier commits left broken, where only the state before them shows it.

Once `helpers.py` is gone, `import helpers` looks like a library. So does an import whose alias is
gone. The files deleted and the settings edited since the baseline are therefore put back, and the
gate compares the two states.
"""

from __future__ import annotations

import os
from collections.abc import Mapping

from repotector.atlas.store import AtlasStore
from repotector.base.memo import remembered
from repotector.gates.finding import Finding
from repotector.gates.gate import JudgedChange, JudgedTree, StateGate, is_judged
from repotector.gates.imports.changed import steers_imports
from repotector.gates.inventory import gates_version
from repotector.git.file_history import replaced_between
from repotector.git.process import GitError
from repotector.git.snapshot import Change, Entry, MissingBlobError, Snapshot, diff, entries_in
from repotector.languages.registry import language_of

_MOST_COMMITS = 200


def left_by_deletions(
    gate: StateGate, store: AtlasStore, tree: JudgedTree, baseline_commit: str | None
) -> list[Finding]:
    """What `gate` finds broken by the deletions and settings of the commits since the baseline."""
    head = tree.atlas.snapshot.commit
    if gate.compare is None or head is None or baseline_commit is None or baseline_commit == head:
        return []
    file = os.path.join(store.folder, f"deletions-{head[0]}")
    key = gates_version(), tree.intent.source, baseline_commit, head
    rows = remembered(file, key, lambda: _still_missed(gate, store, tree, baseline_commit, head))
    missed = {path: Entry(mode, oid) for path, mode, oid in rows}
    return [each._replace(is_inherited=True) for each in _compare(gate, store, tree, missed)]


def _still_missed(
    gate: StateGate, store: AtlasStore, tree: JudgedTree, baseline_commit: str, head: str
) -> list[tuple[str, str, str]]:
    """The path, mode and id of the few earlier files that matter at `head`."""
    try:
        deleted, edited = replaced_between(tree.atlas.repo, baseline_commit, head, _MOST_COMMITS)
        settings = {path: old for path, old in (deleted | edited).items() if steers_imports(path)}
        sources = {path: entry for path, entry in deleted.items() if language_of(path)} | settings
        if not sources:
            return []
        committed = tree._replace(atlas=store.derive(tree.atlas, Snapshot(head)))
        findings = _compare(gate, store, committed, sources)
    except (GitError, MissingBlobError):
        return []  # A partial clone does not hold what was deleted.
    causes = {path for finding in findings for path in (*finding.causes, *settings)}
    return [(path, entry.mode, entry.oid) for path, entry in sources.items() if path in causes]


def _compare(
    gate: StateGate, store: AtlasStore, tree: JudgedTree, earlier: Mapping[str, Entry]
) -> list[Finding]:
    atlas, now = tree.atlas, tree.atlas.snapshot
    # An uncommitted edit to a setting does not undo what the commits did to it.
    settings = list(filter(steers_imports, earlier))
    absent = (path for path in earlier if path not in now.changes and not atlas.file(path))
    committed = entries_in(atlas.repo, Snapshot(now.commit), settings) if settings else {}
    restored = {path: Change(None, earlier[path]) for path in absent if not atlas.children(path)}
    restored |= {
        p: Change(entry, earlier[p]) for p, entry in committed.items() if entry != earlier[p]
    }
    if not restored or gate.compare is None:
        return []
    before = now._replace(changes={**now.changes, **restored})
    change = JudgedChange(tree, [store.derive(atlas, before)], diff(atlas.repo, before, now), store)
    return [each for each in gate.compare(change) if is_judged(each, tree.intent)]
