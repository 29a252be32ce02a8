"""Where a visit's worktree is now. It may have been moved or removed. This starts no git."""

from __future__ import annotations

import os

from repotector.base.files import read_optional
from repotector.git.location import Location, locate


def home_of(location: Location) -> str:
    """The folder around the clone's git data."""
    return os.path.dirname(location.common_dir)


def checkout_id(git_dir: str) -> str:
    """An id for a linked worktree that survives a move.

    It is empty for a clone's first worktree. Git reuses the name of a removed worktree, so the id
    also includes the time when it was added.
    """
    try:
        added = os.stat(os.path.join(git_dir, "commondir")).st_mtime_ns
    except OSError:
        return ""
    return f"{os.path.basename(git_dir)}/{added}"


def current_root(location: Location, root: str, checkout: str, old_home: str) -> str:
    """Where the worktree is now that was at `root` when its clone was at `old_home`."""
    git_dir = _git_dir(location, checkout)
    places = [root]
    if checkout and checkout_id(git_dir) == checkout:
        from repotector.git.worktree_list import listed_dot_git

        places.insert(0, os.path.dirname(listed_dot_git(git_dir)))
        if git_dir == location.git_dir:
            places.append(location.root)  # Git does not know of a move by hand.
    if old_home not in ("", home_of(location)):
        try:
            relative = os.path.relpath(root, old_home)
            places.append(os.path.normpath(os.path.join(home_of(location), relative)))
        except ValueError:
            pass  # On another drive, so it did not move with the clone.
    if set(places) == {root}:
        return root
    return next(filter(_may_be_worktree, places), root)


def is_unlisted(location: Location, checkout: str) -> bool:
    """Whether git has removed this linked worktree."""
    return bool(checkout) and _is_absent(_git_dir(location, checkout))


def is_lost(location: Location, root: str) -> bool:
    """Whether `root` was deleted, or belongs to the clone of which this one is a copy."""
    if not _may_be_worktree(root):
        return True
    try:
        # Each hook asks this of every open visit, so the usual answer takes one read.
        if _names_folder_in(os.path.join(root, ".git"), location.linked_dir):
            return False
        found = locate(root)
        if found is None or found.root != root:
            return False  # Its link is broken, which `git worktree repair` mends.
        # One folder can be spelled in several ways.
        return not os.path.samefile(found.common_dir, location.common_dir)
    except OSError:
        return False


def _names_folder_in(dot_git: str, linked_dir: str) -> bool:
    pointer = read_optional(dot_git) if os.path.isfile(dot_git) else None
    return pointer is not None and pointer.startswith(os.fsencode(f"gitdir: {linked_dir}/"))


def _git_dir(location: Location, checkout: str) -> str:
    return os.path.join(location.linked_dir, checkout.partition("/")[0])


def _may_be_worktree(folder: str) -> bool:
    return not _is_absent(os.path.join(folder, ".git"))


def _is_absent(file: str) -> bool:
    """Whether the file surely does not exist. One that a sandbox forbids us to see may be there."""
    try:
        os.lstat(file)
    except OSError as error:
        return isinstance(error, FileNotFoundError | NotADirectoryError)
    return False
