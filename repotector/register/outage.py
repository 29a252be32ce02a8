"""Remembers that the database did not answer, so that the next calls need not wait for it."""

from __future__ import annotations

import json
import os
import time
import zlib

from repotector.base.files import read_optional, remove_quietly, write_cache
from repotector.git.location import Location
from repotector.register.backend import UnreachableError

_REMEMBERED_SECONDS = 60


class Outage:
    """A note of the database's last failure, in a file that all processes of a clone share.

    It holds for one URL only, so a corrected URL is tried at once.
    """

    def __init__(self, location: Location, url: str) -> None:
        self._file = os.path.join(location.cache_dir, "outage")
        # Too few bits to tell anything of a password.
        self._url_digest = zlib.crc32(os.fsencode(url)) % 2**12

    def note(self, error: UnreachableError) -> None:
        noted = [self._url_digest, time.time(), error.message, error.hint, error.was_silent]
        write_cache(self._file, json.dumps(noted).encode())

    def recent(self) -> UnreachableError | None:
        try:
            url_digest, at, message, hint, was_silent = json.loads(read_optional(self._file) or b"")
        except (ValueError, OSError):
            return None
        is_recent = url_digest == self._url_digest and 0 <= time.time() - at < _REMEMBERED_SECONDS
        return UnreachableError(message, hint, was_silent=was_silent) if is_recent else None

    def end(self) -> bool:
        """Forget the outage, and say whether there was one."""
        was_noted = os.path.exists(self._file)
        remove_quietly(self._file)
        return was_noted
