"""The records of a snapshot, for a judgement that must not rest on the files on disk."""

from __future__ import annotations

from functools import partial

from repotector.git.repository import Repository
from repotector.git.snapshot import Snapshot, entries_in, read_file
from repotector.intent.intent import Intent
from repotector.languages.source_tree import join
from repotector.memory.index import Index, Slot
from repotector.memory.layout import Layout


def stored_layout(repo: Repository, snapshot: Snapshot, intent: Intent) -> Layout:
    return Layout.of(intent.data["decisions"], partial(read_file, repo, snapshot))


def stored_index(repo: Repository, snapshot: Snapshot, layout: Layout, bases: list[str]) -> Index:
    locations = layout.locations()
    entries = entries_in(repo, snapshot, [join(base, each) for base in bases for each in locations])
    oids = {path: entry.oid for path, entry in entries.items() if entry.is_file}
    if not oids:
        return Index()
    slot = Slot(repo.location, " ".join(sorted(oids.values())), (tuple(layout), oids))
    if kept := slot.read():
        return kept[0]
    from repotector.memory.loading import compile_snapshot

    index = compile_snapshot(repo, snapshot, layout, oids)
    slot.write(index, [])
    return index
