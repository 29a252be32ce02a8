"""The entries under one folder of a snapshot."""

from __future__ import annotations

from repotector.git.repository import Repository, split_fields
from repotector.git.snapshot import Entry, Snapshot


def entries_under(repo: Repository, snapshot: Snapshot, folder: str) -> dict[str, Entry]:
    """For folders that the atlas leaves out. `folder` is a name of our own choosing."""
    entries: dict[str, Entry | None] = {}
    if snapshot.commit:
        for row in split_fields(repo.run("ls-tree", "-r", "-z", snapshot.commit, f"{folder}/")):
            header, _, path = row.partition("\t")
            mode, _, oid = header.split(" ")
            entries[path] = Entry(mode, oid)
    changes = snapshot.changes.items()
    entries |= {path: change.new for path, change in changes if path.startswith(f"{folder}/")}
    return {path: entry for path, entry in entries.items() if entry}
