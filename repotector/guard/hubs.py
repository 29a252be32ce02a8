"""Notes on hubs: the files that many others import.

The notes are worked out beforehand, since an edit cannot wait for the atlas.
"""

from __future__ import annotations

import os
from collections.abc import Iterator

from repotector.base.packing import last_stored, store
from repotector.base.text import count, one_line, show_path, some
from repotector.git.location import Location
from repotector.guard.agent import Agent
from repotector.guard.event import NOTE, VISIT, Notice
from repotector.workspace.workspace import Workspace

PREPARED = "hubs prepared"
"""The flag that says that the notes were prepared, so that a visit waits for that only once."""

_MANY_IMPORTERS = 8
_MOST_TESTS = 3
# By then an agent knows what kind of code it is in, and further notes would be noise.
_MOST_NOTES = 5
_HUB = "hub "


def dependents(agent: Agent, paths: list[str]) -> Iterator[Notice]:
    """A note on each of `paths` that was a hub when the latest session started."""
    if agent.set_flag(VISIT, PREPARED):
        # No start was reported for this worktree.
        agent.perform(prepare)
    _, notes = _stored(agent.workspace.location)
    for path in paths:
        if path in notes and _notes_given(agent) < _MOST_NOTES:
            text = f"{one_line(show_path(path), 80)} has {notes[path]}"
            yield Notice(NOTE, text, once=_HUB + path, topic=VISIT)


def _notes_given(agent: Agent) -> int:
    return sum(flag.startswith(_HUB) for flag in agent.flags(VISIT))


def prepare(workspace: Workspace) -> None:
    """Store a note on each hub, unless those of this atlas are stored already."""
    from repotector.impact.suite import Suite

    atlas, location = workspace.atlas, workspace.repo.location
    fingerprint, _ = _stored(location)
    if fingerprint == atlas.fingerprint:
        return
    hubs = {path: row for path, row in atlas.importers_of().items() if len(row) >= _MANY_IMPORTERS}
    tests = Suite(atlas).runnable(set().union(*hubs.values()))
    notes = {}
    for path, importers in hubs.items():
        likeliest = _nearest(path, tests.intersection(importers))[:_MOST_TESTS]
        covered = f" Tests: {one_line(some(likeliest), 130)}." if likeliest else ""
        notes[path] = f"{count(len(importers), 'direct dependent')} (see blast_radius).{covered}"
    store(_file(location), atlas.fingerprint, notes)


def _stored(location: Location) -> tuple[str, dict[str, str]]:
    """The fingerprint of an atlas, and the note on each of its hubs."""
    fingerprint, notes = last_stored(_file(location))
    return fingerprint or "", notes or {}


def _nearest(path: str, tests: set[str]) -> list[str]:
    """The tests named after the file or its folders, shortest first. All of them if none is."""
    *folders, name = path.split("/")
    stem = name.partition(".")[0].strip("_")
    # The top folder is in too many names to tell anything.
    for word in [stem, *reversed(folders[1:])][:3]:
        tests = {test for test in tests if word in test} or tests
    return sorted(tests, key=lambda test: (len(test), test))


def _file(location: Location) -> str:
    return os.path.join(location.cache_dir, "hubs-1")
