"""What one checkout remembers of its set-up. Everything still works, less exactly, without it."""

from __future__ import annotations

import json
import os
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from repotector.base.files import read_optional, remove_quietly, remove_scraps, write_atomic
from repotector.git.location import Location
from repotector.git.worktree_list import git_dirs
from repotector.install.parts import EmptyPlaces

FORMAT_VERSION = 1
FILE_NAME = "install.json"


class SetupRecord(NamedTuple):
    local: bool = False
    clients: Sequence[str] = ()
    """The clients that a person chose. If empty, they are detected from the repository's files."""
    empty_places: Mapping[str, EmptyPlaces] = {}
    """The empty places of each edited file, by path. No copy of a file is kept, since settings
    can hold secrets."""
    folders: Sequence[str] = ()
    """The folders that were there, but empty, before we put a file into them."""
    git_hooks: bool = False

    @classmethod
    def load(cls, location: Location) -> SetupRecord:
        """A linked worktree starts with the choices that were made in the main checkout."""
        if location.git_dir == location.common_dir or os.path.exists(_file(location.git_dir)):
            return cls.read(location.git_dir)
        main = cls.read(location.common_dir)
        return cls(local=main.local, clients=main.clients, git_hooks=main.git_hooks)

    @classmethod
    def read(cls, git_dir: str) -> SetupRecord:
        try:
            written = json.loads(read_optional(_file(git_dir)) or b"")
            return cls(**{field: written[key] for field, key in _KEYS.items() if key in written})
        except (ValueError, TypeError):
            return cls()

    def save(self, location: Location) -> None:
        if (
            self != SetupRecord.load(location)
            or self.local != SetupRecord.read(location.git_dir).local
        ):
            written = {"version": FORMAT_VERSION} | dict(zip(_KEYS.values(), self, strict=True))
            write_atomic(_file(location.git_dir), json.dumps(written, indent=2).encode())


# By field, the key in the file.
_KEYS = {field: field for field in SetupRecord._fields} | {"empty_places": "hollows"}


def forget(location: Location) -> None:
    remove_scraps(os.path.dirname(_file(location.git_dir)))
    remove_quietly(_file(location.git_dir))


def is_local_elsewhere(location: Location) -> bool:
    """Whether another checkout of this clone has a local set-up."""
    return any(SetupRecord.read(each).local for each in {*git_dirs(location)} - {location.git_dir})


def _file(git_dir: str) -> str:
    return os.path.join(git_dir, "repotector", FILE_NAME)
