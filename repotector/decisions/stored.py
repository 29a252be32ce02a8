"""The records of a snapshot, for a judgement that must not rest on the files on disk."""

from __future__ import annotations

from functools import partial

from repotector.base.paths import folder_of, follow, join
from repotector.base.text import decode_path
from repotector.decisions.index import CachedIndex, Index
from repotector.decisions.layout import Layout
from repotector.git.repository import Repository
from repotector.git.snapshot import SYMLINK, Entry, Snapshot, entries_in, read_blob, read_file
from repotector.intent.intent import Intent


def stored_layout(repo: Repository, snapshot: Snapshot, intent: Intent) -> Layout:
    """Where records are kept, by the settings in `snapshot`."""
    return Layout.of(intent.data["decisions"], partial(read_file, repo, snapshot))


def stored_index(repo: Repository, snapshot: Snapshot, layout: Layout, bases: list[str]) -> Index:
    """The records that `snapshot` has in `bases`."""
    locations = layout.locations()
    entries = entries_in(repo, snapshot, [join(base, each) for base in bases for each in locations])
    oids = {path: entry.oid for path, entry in entries.items() if entry.is_file}
    for path, entry in entries.items():
        if entry.mode == SYMLINK and layout.place_of_listed(path):
            oids |= _behind_link(repo, snapshot, path, entry)
    if not oids:
        return Index()
    cached = CachedIndex(repo.location, " ".join(sorted(oids.values())), (tuple(layout), oids))
    if kept := cached.read():
        return kept[0]
    from repotector.decisions.loading import compile_snapshot

    index = compile_snapshot(repo, snapshot, layout, oids)
    cached.write(index, [])
    return index


def _behind_link(repo: Repository, snapshot: Snapshot, link: str, entry: Entry) -> dict[str, str]:
    """The blobs that a link leads to, by their paths through it. An empty id if there are none."""
    written = decode_path(read_blob(repo, snapshot, entry.oid))
    target = None if written.startswith("/") else follow(folder_of(link), written)
    found = entries_in(repo, snapshot, [target] if target else [])
    oids = {
        link + path.removeprefix(target or ""): each.oid
        for path, each in found.items()
        if each.is_file
    }
    return oids or {link: ""}
