"""The suppressions that a change adds, and the tree as it would be without them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from repotector.atlas.atlas import Atlas
from repotector.atlas.classify import CONFIG, SOURCE, TEST
from repotector.git.snapshot import Change, Changes, Entry, Snapshot
from repotector.languages.checking.suppressions import (
    Suppression,
    may_be_suppressed,
    suppressions_in,
    without,
)
from repotector.languages.facts import PARSED, PARTIAL

Added = Mapping[str, list[Suppression]]

HEEDING_GATES = ("broken-imports", "broken-references", "dependencies")
"""The gates that go easy on a line with a suppression."""

_STILL_THE_SAME_LINE = 0.6
_MOST_COMPARED = 50


def added_suppressions(candidate: Atlas, parents: Sequence[Atlas], changes: Changes) -> Added:
    """By path, those that no parent had. One that moves, or whose line is edited, is not new."""
    paths = list(filter(may_be_suppressed, changes))
    added = _suppressions(candidate, paths)
    for parent in parents if added else ():
        before = _suppressions(parent, paths)
        spare = Counter((it.text, it.target) for each in before.values() for it in each)
        added = {path: [it for it in each if not _take(spare, it)] for path, each in added.items()}
        added = {p: [it for it in each if not _take_alike(spare, it)] for p, each in added.items()}
    return {path: each for path, each in added.items() if each}


def _suppressions(atlas: Atlas, paths: Iterable[str]) -> Added:
    files = (f for f in atlas.files(paths) if f.kind in (SOURCE, TEST, CONFIG))
    readable = (file.path for file in files if file.state in (PARSED, PARTIAL))
    found = {path: suppressions_in(path, atlas.text(path) or "") for path in readable}
    return {path: each for path, each in found.items() if each}


def _take(spare: Counter[tuple[str, str]], suppression: Suppression) -> bool:
    key = suppression.text, suppression.target
    is_there = spare[key] > 0
    spare[key] -= is_there
    return is_there


def _take_alike(spare: Counter[tuple[str, str]], suppression: Suppression) -> bool:
    from difflib import SequenceMatcher

    for text, target in list(+spare)[:_MOST_COMPARED]:
        likeness = SequenceMatcher(None, target[:200], suppression.target[:200]).ratio()
        if likeness >= _STILL_THE_SAME_LINE:
            spare[text, target] -= 1
            return True
    return False


def unsuppressed(candidate: Atlas, parent: Atlas, added: Added) -> Snapshot | None:
    """The candidate with these suppressions made void. None if that changes nothing.

    A test may still say of a new line that it expects an error there, since that is an assertion.
    """
    snapshot = candidate.snapshot
    changes, contents = dict(snapshot.changes), dict(snapshot.contents)
    for file in candidate.files(added):
        void = added[file.path]
        if file.kind == TEST:
            had = {"".join(each.split()) for each in (parent.text(file.path) or "").split("\n")}
            void = [each for each in void if not each.expects_error or each.target in had]
        if void:
            data = without(candidate.text(file.path) or "", void).encode("utf-8", "replace")
            oid = candidate.repo.object_id(data)
            old = changes[file.path].old if file.path in changes else Entry(file.mode, file.oid)
            changes[file.path], contents[oid] = Change(old, Entry(file.mode, oid)), data
    is_same = changes == snapshot.changes
    return None if is_same else snapshot._replace(changes=changes, contents=contents)
