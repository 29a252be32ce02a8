"""Reads a worktree's files as they are, without following a link."""

from __future__ import annotations

import os
import stat
import sys

from repotector.rescue.store import LARGEST_FILE


def read(file: str) -> bytes | None:
    """A file's bytes, or a link's target. None for anything else, or if it is too large."""
    try:
        status = os.lstat(file)
        if stat.S_ISLNK(status.st_mode):
            return os.fsencode(os.readlink(file))
        if not stat.S_ISREG(status.st_mode) or status.st_size > LARGEST_FILE:
            return None
        with open(file, "rb") as stream:
            return stream.read(LARGEST_FILE)
    except OSError:
        return None


def changed_at(file: str) -> int:
    """When the file last changed, in nanoseconds, or its folder if the file is gone.

    It uses the status change time, which a move or a copy cannot set back.
    """
    while True:
        try:
            status = os.lstat(file)
        except OSError:
            if file == os.path.dirname(file):
                return 0
            file = os.path.dirname(file)
        else:
            # On Windows the first is the time of creation, which a copy renews.
            return max(status.st_ctime_ns, status.st_mtime_ns if sys.platform == "win32" else 0)
