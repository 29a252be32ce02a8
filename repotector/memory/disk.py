"""Finds record files on disk without git, cheaply enough to do so at every edit."""

from __future__ import annotations

import os
from collections.abc import Container, Iterable, Iterator

from repotector.base.files import read_optional
from repotector.base.text import decode_path
from repotector.git.location import Location
from repotector.memory.layout import Layout

Stamps = dict[str, int]
"""Each file with a number that changes when it does."""

_DEEPEST = 3


def record_files(
    root: str, layout: Layout, bases: Iterable[str], known: Container[str] = ()
) -> Stamps:
    """The files in `bases` that may be records, other than those `known`."""
    paths: list[str] = []
    locations = [(each.partition("/")[0], each) for each in layout.locations()]
    for base in bases:
        prefix = f"{base}/" if base else ""
        present = set(_names(os.path.join(root, base)))
        for top, location in locations:
            if top in present:
                paths += _files(root, prefix + location, _DEEPEST)
    return {
        path: stamp for path in paths if path not in known and (stamp := _stamp(f"{root}/{path}"))
    }


def _files(root: str, path: str, depth: int) -> list[str]:
    if path.endswith((".md", ".MD", ".jsonl")):
        return [path]
    names = _names(f"{root}/{path}") if depth >= 0 else []
    folders = (f"{path}/{name}" for name in names if name[-3:] != ".md")
    deeper = [file for folder in folders for file in _files(root, folder, depth - 1)]
    return [f"{path}/{name}" for name in names if name[-3:] == ".md"] + deeper


def _names(folder: str) -> list[str]:
    try:
        return os.listdir(folder)
    except OSError:
        return []


def _stamp(file: str) -> int:
    try:
        status = os.lstat(file)
    except OSError:
        return 0
    return status.st_mtime_ns + status.st_ctime_ns + status.st_size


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
