"""Finds record files on disk without git, cheaply enough to do so at every edit."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator

from repotector.base.errors import RepotectorError
from repotector.base.files import contained
from repotector.base.hints import NamedTuple
from repotector.base.paths import join
from repotector.decisions.layout import ENDINGS, Layout

Listing = dict[str, list[str]]
"""The names of files, by folder. A thousand whole paths would take too long to spell out."""

_DEEPEST = 3


class Worktree(NamedTuple):
    root: str
    head: str
    """The ref or commit that it has checked out."""


def record_files(root: str, layout: Layout, bases: Iterable[str]) -> list[tuple[str, str, int]]:
    """A value that changes when a record is added, edited or removed."""
    return stamp(root, list_files(root, layout, bases))


def list_files(root: str, layout: Layout, bases: Iterable[str]) -> Listing:
    """The files in `bases` that may be records, and the folders of them that cannot be entered."""
    listing: Listing = {}
    children: dict[str, set[str]] = {}

    def is_there(base: str, location: str) -> bool:
        # Where letter case does not count, the disk would find docs/adr under docs/ADR too.
        for name in location.split("/"):
            if base not in children:
                children[base] = set(_names(f"{root}/{base}"))
            if name not in children[base]:
                return False
            base = join(base, name)
        return True

    locations = layout.locations()
    for base in bases:
        for path in (join(base, each) for each in locations if is_there(base, each)):
            for folder, names in _files(root, path, _DEEPEST):
                listing[folder] = listing.get(folder, []) + names
    return listing


def _files(root: str, path: str, depth: int) -> Iterator[tuple[str, list[str]]]:
    try:
        names = os.listdir(contained(root, path))
    except (RepotectorError, OSError) as error:
        if path.endswith(ENDINGS) or not isinstance(error, NotADirectoryError):
            folder, _, name = path.rpartition("/")
            yield folder, [name]
        return
    if files := [name for name in names if name.lower().endswith(ENDINGS)]:
        yield path, files
    if not depth or len(files) == len(names):
        return
    for name in sorted(set(names).difference(files)):
        # Links to folders could lead round and round.
        if os.path.isdir(inner := f"{root}/{path}/{name}") and not os.path.islink(inner):
            yield from _files(root, f"{path}/{name}", depth - 1)


def paths_in(listing: Listing) -> set[str]:
    return {join(folder, name) for folder, names in listing.items() for name in names}


def difference(listing: Listing, known: Listing) -> Listing:
    """The files of `listing` that are not in `known`."""
    new = {folder: set(listing[folder]).difference(known.get(folder, ())) for folder in listing}
    return {folder: sorted(names) for folder, names in new.items() if names}


def stamp(root: str, listing: Listing) -> list[tuple[str, str, int]]:
    """A value that changes when any of the listed files does."""
    return [
        (folder, "\0".join(names), hash(tuple(_stamps(f"{root}/{folder}", names))))
        for folder, names in listing.items()
    ]


def _stamps(folder: str, names: list[str]) -> Iterator[int]:
    # From an open folder, the kernel need not walk the whole path again for each file.
    handle = os.open(folder, os.O_RDONLY) if os.stat in os.supports_dir_fd else None
    try:
        for name in names:
            try:
                status = os.stat(f"{folder}/{name}" if handle is None else name, dir_fd=handle)
            except OSError:
                yield 0
            else:
                yield status.st_mtime_ns + status.st_ctime_ns + status.st_size
    finally:
        if handle is not None:
            os.close(handle)


def _names(folder: str) -> list[str]:
    try:
        return os.listdir(folder)
    except OSError:
        return []


def last_change(root: str, paths: Iterable[str]) -> int:
    """When the newest of `paths` was modified, in nanoseconds."""
    files = (os.path.join(root, path) for path in paths)
    return max((os.stat(file).st_mtime_ns for file in files if os.path.exists(file)), default=0)


def absent(root: str, paths: Iterable[str]) -> list[str]:
    return [path for path in paths if not os.access(f"{root}/{path}", os.F_OK)]
