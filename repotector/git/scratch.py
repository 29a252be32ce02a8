"""Private temporary folders for trial merges. What a killed run leaves, the next one removes."""

from __future__ import annotations

import os
import shutil
import stat
import sys
import tempfile
import time
from contextlib import suppress

from repotector.base.locks import try_lock

_PREFIX = "repotector-merge-"
# A folder is locked within moments of being made, and holds nothing until then.
_UNLOCKED_SECONDS = 60


class ScratchFolder:
    """A temporary folder at `path` that only this user can read, locked while this process
    lives."""

    def __init__(self) -> None:
        self._holder = tempfile.mkdtemp(prefix=_PREFIX)
        self._lock = try_lock(os.path.join(self._holder, "lock"))
        self.path = os.path.join(self._holder, "git")
        os.mkdir(self.path)

    def close(self) -> None:
        _empty(self._holder)
        if self._lock:
            self._lock.close()
        shutil.rmtree(self._holder, ignore_errors=True)


def remove_abandoned() -> None:
    """Remove this user's scratch folders whose process has died."""
    with suppress(OSError), os.scandir(tempfile.gettempdir()) as entries:
        for entry in entries:
            with suppress(OSError):
                if entry.name.startswith(_PREFIX) and _is_abandoned(entry.path):
                    _empty(entry.path)
                    shutil.rmtree(entry.path, ignore_errors=True)


def _is_abandoned(holder: str) -> bool:
    status = os.lstat(holder)
    is_own = sys.platform == "win32" or status.st_uid == os.getuid()
    if not (is_own and stat.S_ISDIR(status.st_mode)):
        return False
    if not os.path.exists(os.path.join(holder, "git")):
        return time.time() - status.st_mtime > _UNLOCKED_SECONDS
    if lock := try_lock(os.path.join(holder, "lock")):
        lock.close()
    return lock is not None


def _empty(holder: str) -> None:
    folder = os.path.join(holder, "git")
    # Windows will not delete git's packs, which are read-only.
    for parent, _, names in os.walk(folder) if sys.platform == "win32" else ():
        for name in names:
            with suppress(OSError):
                os.chmod(os.path.join(parent, name), stat.S_IWRITE)
    shutil.rmtree(folder, ignore_errors=True)
