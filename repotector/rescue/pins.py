"""Holds on to the uncommitted contents that a visit found on arrival, for as long as it is open."""

from __future__ import annotations

import time
from contextlib import closing, suppress

from repotector.base.paths import is_env_file
from repotector.git.location import Location
from repotector.git.snapshot import Snapshot
from repotector.rescue.pruning import drop_unused_contents
from repotector.rescue.store import Store, StoreError

# A stray dataset must not be copied at every handshake. Past these, a blob is known by id alone.
_LARGEST_BLOB, _LARGEST_PIN = 1_000_000, 32_000_000


def pin(location: Location, visit: str, snapshot: Snapshot) -> None:
    """Store the snapshot's uncommitted contents, the smallest first, as far as there is room.

    A failure is no error: without a pin, the visit's files are compared by their ids alone.
    """
    private = {new.oid for path, (_, new) in snapshot.changes.items() if new and is_env_file(path)}
    kept = {}
    room = _LARGEST_PIN
    for oid, data in sorted(snapshot.contents.items(), key=lambda item: len(item[1] or b"")):
        if data is not None and oid not in private and len(data) <= min(room, _LARGEST_BLOB):
            kept[oid] = data
            room -= len(data)
    if kept:
        with suppress(StoreError, OSError), closing(Store(location)) as store, store:
            for oid, data in kept.items():
                row = visit, oid, store.put(data), time.time_ns()
                store.run("INSERT OR REPLACE INTO pins VALUES (?, ?, ?, ?)", *row)


def pinned(location: Location, visit: str, snapshot: Snapshot) -> Snapshot:
    """`snapshot` with the uncommitted contents that `pin` stored for this visit."""
    contents = dict(snapshot.contents)
    with suppress(StoreError), closing(Store(location)) as store:
        for oid, digest in store.run("SELECT blob, digest FROM pins WHERE visit = ?", visit):
            if (data := store.get(digest)) is not None:
                contents[oid] = data
    return snapshot._replace(contents=contents)


def unpin(location: Location, visit: str) -> None:
    with suppress(StoreError, OSError), closing(Store(location)) as store:
        if store.run("SELECT 1 FROM pins WHERE visit = ? LIMIT 1", visit):
            with store:
                store.run("DELETE FROM pins WHERE visit = ?", visit)
                drop_unused_contents(store)
