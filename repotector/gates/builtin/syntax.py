"""A change leaves no conflict markers, and makes no valid file invalid.

Only the changed files are read, and an earlier version only where the new one has a flaw.
"""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence

from repotector.atlas.atlas import Atlas
from repotector.atlas.blob_cache import Scan
from repotector.atlas.classify import BINARY_EXTENSIONS
from repotector.gates.finding import Finding
from repotector.gates.gate import ChangeGate, JudgedChange, JudgedTree
from repotector.git.renames import find_renames
from repotector.git.snapshot import Snapshot, diff, entries_in
from repotector.languages.facts import PARTIAL
from repotector.languages.registry import extension_of
from repotector.languages.validity.flaw import UNDECIDED, Flaw
from repotector.languages.validity.scan import format_of, stored_flaws

FLAWS = Scan("flaws", stored_flaws, if_missing=[tuple(Flaw(UNDECIDED))])
# A shorter file compiles faster than it is compared, and many files are compiled on all cores.
_MANY_LINES, _FEW_FILES = 600, 20


def find(change: JudgedChange) -> Iterator[Finding]:
    changed = set(change.changes) - _large_and_sound(change)
    return _introduced(change.tree, changed, [parent.snapshot for parent in change.parents])


def _large_and_sound(change: JudgedChange) -> set[str]:
    """The large Python files whose edits alone show that they have no new flaw."""
    files = change.tree.files(change.changes) if len(change.changes) <= _FEW_FILES else []
    large = [file.path for file in files if file.language == "python" and file.lines > _MANY_LINES]
    if not large:
        return set()
    from repotector.gates.unchanged_code import adds_no_flaw

    return {path for path in large if adds_no_flaw(change.parents[0], change.tree.atlas, path)}


def since(tree: JudgedTree, earlier: Snapshot) -> Iterator[Finding]:
    return _introduced(tree, diff(tree.atlas.repo, earlier, tree.atlas.snapshot), [earlier])


def _introduced(
    tree: JudgedTree, changed: Collection[str], parents: Sequence[Snapshot]
) -> Iterator[Finding]:
    atlas = tree.atlas
    files = [f for f in tree.files(changed) if extension_of(f.path) not in BINARY_EXTENSIONS]
    flaws = _flaws(atlas, atlas.snapshot, {file.path: file.oid for file in files})
    flawed = [file for file in files if flaws[file.path] or file.state == PARTIAL]
    if not flawed:
        return
    from repotector.gates.syntax_changes import FlawedFile, Version

    earlier: dict[str, list[Version]] = {file.path: [] for file in flawed}
    for parent in parents:
        oids = _blobs_before(atlas, parent, list(earlier))
        for path, old_flaws in _flaws(atlas, parent, oids).items():
            earlier[path].append(Version(parent, oids[path], old_flaws))
    for file in flawed:
        yield from FlawedFile(atlas, file, flaws[file.path], earlier[file.path]).findings()


def _flaws(atlas: Atlas, snapshot: Snapshot, oids: dict[str, str]) -> dict[str, list[Flaw]]:
    blobs = [(oid, format_of(path)) for path, oid in oids.items()]
    results = atlas.blobs.results(FLAWS, snapshot, blobs)
    return {path: list(map(Flaw._make, rows)) for path, rows in zip(oids, results, strict=True)}


def _blobs_before(atlas: Atlas, parent: Snapshot, paths: list[str]) -> dict[str, str]:
    """The blob that each file had in the parent, under this name or the one that it moved from."""
    entries = entries_in(atlas.repo, parent, paths)
    if added := [path for path in paths if path not in entries]:
        renames = find_renames(atlas.repo, parent, atlas.snapshot)
        moved = {path: renames[path] for path in added if path in renames}
        origins = entries_in(atlas.repo, parent, list(moved.values())) if moved else {}
        entries |= {path: origins[old] for path, old in moved.items() if old in origins}
    return {path: entries[path].oid for path in paths if path in entries and entries[path].is_file}


GATE = ChangeGate(find, since=since)
