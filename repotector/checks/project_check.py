"""A check: one of the project's own commands, such as its tests or its type checker."""

from __future__ import annotations

from collections.abc import Collection
from typing import NamedTuple

from repotector.intent.globs import Globs
from repotector.intent.intent import Intent

DEFAULT_TIMEOUT = 1800


class ProjectCheck(NamedTuple):
    name: str
    run: str
    paths: tuple[str, ...] = ()
    """Globs for the files that it is about. With none, it is about every file."""
    setup: str = ""
    timeout: float = DEFAULT_TIMEOUT

    def is_about(self, changed: Collection[str]) -> bool:
        """Whether a change to these files calls for a run."""
        globs = Globs.of(self.paths)
        return not globs or any(path in globs for path in changed)


def checks_of(intent: Intent) -> list[ProjectCheck]:
    """The checks that the intent lists, in its order."""
    return [
        ProjectCheck(
            each["name"], each["run"], tuple(each["paths"]), each["setup"], each["timeout"]
        )
        for each in intent.data["checks"]
    ]
