"""The files that many others import. They are worked out beforehand, since an edit cannot wait."""

from __future__ import annotations

import os
from collections.abc import Iterator

from repotector.base.files import write_cache
from repotector.base.hints import TYPE_CHECKING
from repotector.base.packing import pack, read_packed
from repotector.base.text import count, one_line, show_path, some
from repotector.git.location import Location
from repotector.operations.guard.event import NOTE, VISIT, Notice
from repotector.operations.guard.worktree import Worktree

if TYPE_CHECKING:
    from repotector.operations.workspace import Workspace

PREPARED = "hubs prepared"
"""A mark, so that a visit waits for them once at most."""

_MANY_IMPORTERS, _MOST_TESTS = 8, 3
# By then an agent knows what kind of code it is in, and further notes would be noise.
_MOST_NOTES = 5
_HUB = "hub "


def dependents(worktree: Worktree, paths: list[str]) -> Iterator[Notice]:
    """A note on each that is a hub, as of the last session to start."""
    if worktree.mark(VISIT, PREPARED):
        # No start was reported for this worktree.
        worktree.perform(prepare)
    kept = read_packed(_file(worktree.location))
    notes: dict[str, str] = kept[1] if kept else {}
    for path in filter(notes.__contains__, paths):
        if sum(mark.startswith(_HUB) for mark in worktree.marks(VISIT)) < _MOST_NOTES:
            text = f"{one_line(show_path(path), 80)} has {notes[path]}"
            yield Notice(NOTE, text, once=_HUB + path, topic=VISIT)


def prepare(workspace: Workspace) -> None:
    from repotector.atlas.impact.suite import Suite

    atlas, file = workspace.atlas, _file(workspace.repo.location)
    if (kept := read_packed(file)) and kept[0] == atlas.fingerprint:
        return
    many = {path: row for path, row in atlas.importers_of().items() if len(row) >= _MANY_IMPORTERS}
    tests, said = Suite(atlas).runnable(set().union(*many.values())), {}
    for path, importers in many.items():
        likeliest = _nearest(path, tests.intersection(importers))[:_MOST_TESTS]
        covered = f" Tests: {one_line(some(likeliest), 130)}." if likeliest else ""
        said[path] = f"{count(len(importers), 'direct dependent')} (see blast_radius).{covered}"
    write_cache(file, pack((atlas.fingerprint, said)))


def _nearest(path: str, tests: set[str]) -> list[str]:
    """Those that are named after the file, or else after its folders."""
    *folders, name = path.split("/")
    for word in [name.partition(".")[0].strip("_"), *folders[:0:-1]][:3]:
        tests = {test for test in tests if word in test} or tests
    return sorted(tests, key=lambda test: (len(test), test))


def _file(location: Location) -> str:
    return os.path.join(location.cache_dir, "hubs-1")
