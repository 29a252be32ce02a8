"""The entries of a snapshot at chosen paths, for files that the atlas leaves out."""

from __future__ import annotations

from collections.abc import Collection

from repotector.git.repository import Repository, split_fields
from repotector.git.snapshot import Entry, Snapshot

# A command line has a limit, and git compares every path with every pathspec.
_MOST_PATHSPECS = 600


def literal_pathspecs(paths: Collection[str]) -> list[str]:
    """Pathspecs for at least these paths: for too many, their top folders or the whole tree."""
    if len(paths) > _MOST_PATHSPECS:
        paths = {path.partition("/")[0] for path in paths}
    return [f":(literal){path}" for path in sorted(paths)] if len(paths) <= _MOST_PATHSPECS else []


def entries_in(repo: Repository, snapshot: Snapshot, places: Collection[str]) -> dict[str, Entry]:
    """The files that are among `places`, or under one of them."""
    entries: dict[str, Entry | None] = {}
    if snapshot.commit and places:
        listing = repo.run("ls-tree", "-r", "-z", snapshot.commit, "--", *literal_pathspecs(places))
        for row in split_fields(listing):
            header, _, path = row.partition("\t")
            mode, _, oid = header.split(" ")
            entries[path] = Entry(mode, oid)
    entries |= {path: change.new for path, change in snapshot.changes.items()}
    wanted = set(places)

    def is_wanted(path: str) -> bool:
        return path in wanted or ("/" in path and is_wanted(path.rpartition("/")[0]))

    return {path: entry for path, entry in entries.items() if entry and is_wanted(path)}


def tracked_paths(repo: Repository, *globs: str) -> list[str]:
    return split_fields(repo.run("ls-files", "-z", "--", *globs))
