"""Keeps the uncommitted blobs of a snapshot, outside git's own store, while a visit needs them."""

from __future__ import annotations

import os

from repotector.base.files import remove_quietly, write_cache
from repotector.base.packing import pack, read_packed
from repotector.base.paths import is_env_file
from repotector.git.location import Location
from repotector.git.snapshot import Snapshot

FOLDER = "pins"

# A stray dataset must not be copied at every handshake. Past these, a blob is known by id alone.
_LARGEST_BLOB, _LARGEST_PIN = 1_000_000, 32_000_000


def pin(location: Location, visit: str, snapshot: Snapshot) -> None:
    """Stores the snapshot's uncommitted contents, the smallest first, as far as there is room.

    A `.env` file is never copied: deleting it must be the end of its secrets.
    """
    private = {new.oid for path, (_, new) in snapshot.changes.items() if new and is_env_file(path)}
    kept = {}
    room = _LARGEST_PIN
    for oid, data in sorted(snapshot.contents.items(), key=lambda item: len(item[1] or b"")):
        if data is not None and oid not in private and len(data) <= min(room, _LARGEST_BLOB):
            kept[oid] = data
            room -= len(data)
    if kept:
        os.makedirs(os.path.dirname(_file(location, visit)), mode=0o700, exist_ok=True)
        write_cache(_file(location, visit), pack(kept))


def pinned(location: Location, visit: str, snapshot: Snapshot) -> Snapshot:
    """`snapshot` with the uncommitted contents that `pin` stored for this visit."""
    kept = read_packed(_file(location, visit)) or {}
    return snapshot._replace(contents={**snapshot.contents, **kept})


def unpin(location: Location, visit: str) -> None:
    remove_quietly(_file(location, visit))


def _file(location: Location, visit: str) -> str:
    return os.path.join(location.state_dir, FOLDER, visit)
