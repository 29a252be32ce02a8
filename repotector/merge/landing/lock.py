"""Lets one lander at a time act in a clone."""

from __future__ import annotations

import os
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager

from repotector.base.errors import RepotectorError
from repotector.base.files import write_atomic
from repotector.base.locks import try_lock
from repotector.git.location import Location

_LONGEST_WAIT_SECONDS, _PAUSE_SECONDS = 3600, 0.1


@contextmanager
def landing_lock(location: Location, tell: Callable[[str], None]) -> Iterator[None]:
    """Waits for any other lander of this clone. The lock ends with its process."""
    folder = os.path.join(location.state_dir, "landing")
    os.makedirs(folder, exist_ok=True)
    file, deadline = os.path.join(folder, "lock"), time.monotonic() + _LONGEST_WAIT_SECONDS
    if (lock := try_lock(file)) is None:
        # A full or read-only disk denies the lock too, and this write then says so.
        write_atomic(os.path.join(folder, "waiting"), b"%d\n" % os.getpid(), durable=False)
        tell("waiting for another landing in this clone")
    while lock is None:
        if time.monotonic() > deadline:
            raise RepotectorError("another landing has run for over an hour", "end it, or wait")
        time.sleep(_PAUSE_SECONDS)
        lock = try_lock(file)
    with closing(lock):
        yield
