"""Finds record files on disk without git, cheaply enough to do so at every edit."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator

from repotector.base.files import read_optional
from repotector.base.text import decode_path
from repotector.git.location import Location
from repotector.languages.source_tree import join
from repotector.memory.layout import Layout

Listing = dict[str, list[str]]
"""The names of files, by folder. A thousand whole paths would take too long to spell out."""

_DEEPEST = 3
_ENDINGS = (".md", ".MD", ".jsonl")


def record_files(root: str, layout: Layout, bases: Iterable[str]) -> list[tuple[str, str, int]]:
    """For a watcher: it changes when a record is added, edited or removed."""
    return stamp(root, list_files(root, layout, bases))


def list_files(root: str, layout: Layout, bases: Iterable[str]) -> Listing:
    """The files in `bases` that may be records."""
    listing: Listing = {}
    for base in bases:
        present = set(_names(os.path.join(root, base)))
        for location in layout.locations():
            if location.partition("/")[0] in present:
                for folder, names in _files(root, join(base, location), _DEEPEST):
                    listing[folder] = listing.get(folder, []) + names
    return listing


def _files(root: str, path: str, depth: int) -> Iterator[tuple[str, list[str]]]:
    if path.endswith(_ENDINGS):
        if os.path.lexists(f"{root}/{path}"):
            folder, _, name = path.rpartition("/")
            yield folder, [name]
    elif depth >= 0:
        names = _names(f"{root}/{path}")
        if files := [name for name in names if name.endswith(_ENDINGS)]:
            yield path, files
        for name in sorted(set(names).difference(files)) if len(files) < len(names) else ():
            yield from _files(root, f"{path}/{name}", depth - 1)


def paths_in(listing: Listing) -> set[str]:
    return {join(folder, name) for folder, names in listing.items() for name in names}


def beyond(listing: Listing, known: Listing) -> Listing:
    news = ((folder, {*names} - {*known.get(folder, ())}) for folder, names in listing.items())
    return {folder: sorted(names) for folder, names in news if names}


def stamp(root: str, listing: Listing) -> list[tuple[str, str, int]]:
    """It changes when any of the files does."""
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
    files = (os.path.join(root, path) for path in paths)
    return max((os.stat(file).st_mtime_ns for file in files if os.path.exists(file)), default=0)


def absent(root: str, paths: Iterable[str]) -> list[str]:
    return [path for path in paths if not os.access(f"{root}/{path}", os.F_OK)]


def other_worktrees(location: Location) -> Iterator[tuple[str, str]]:
    """The root and the HEAD, a ref or a commit, of each other worktree that is on disk."""
    linked = os.path.join(location.common_dir, "worktrees")
    for git_dir in (location.common_dir, *(f"{linked}/{name}" for name in sorted(_names(linked)))):
        dot_git = os.path.normpath(os.path.join(git_dir, _line(f"{git_dir}/gitdir")))
        is_other = os.path.normpath(git_dir) != location.git_dir
        if is_other and os.path.basename(dot_git) == ".git" and os.path.exists(dot_git):
            yield os.path.dirname(dot_git), _line(f"{git_dir}/HEAD").removeprefix("ref: ")


def _line(file: str) -> str:
    return decode_path(read_optional(file) or b"").rstrip("\r\n")
