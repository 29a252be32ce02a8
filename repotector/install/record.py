"""What one checkout remembers of its set-up. Everything still works, less exactly, without it."""

from __future__ import annotations

import json
import os
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from repotector.base.files import read_optional, remove_quietly, write_atomic
from repotector.git.location import Location
from repotector.install.parts import Hollows

FORMAT_VERSION = 1
FILE_NAME = "install.json"


class Record(NamedTuple):
    local: bool = False
    clients: Sequence[str] = ()
    """Those that a person chose. Empty: go by the signs."""
    hollows: Mapping[str, Hollows] = {}
    """By path. No copy of a file is kept, as settings can hold secrets."""
    folders: Sequence[str] = ()
    """Those that were there, but empty, before we put a file into them."""
    git_hooks: bool = False

    @classmethod
    def load(cls, location: Location) -> Record:
        try:
            written = json.loads(read_optional(_file(location)) or b"")
            return cls(**{field: written[field] for field in cls._fields if field in written})
        except (ValueError, TypeError):
            return cls()

    def save(self, location: Location) -> None:
        if self != Record.load(location):
            written = {"version": FORMAT_VERSION, **self._asdict()}
            write_atomic(_file(location), json.dumps(written, indent=2).encode())


def forget(location: Location) -> None:
    remove_quietly(_file(location))


def _file(location: Location) -> str:
    return os.path.join(location.git_dir, "repotector", FILE_NAME)
