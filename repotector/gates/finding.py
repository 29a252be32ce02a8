"""One thing that a gate objects to."""

from __future__ import annotations

import hashlib
from collections.abc import Mapping
from typing import Any, NamedTuple

from repotector.base.text import encode_path, one_line, show_path
from repotector.languages.source_tree import folder_of

# What a new finding does to the verdict.
BLOCKS = "blocks"
WARNS = "warns"
SKIPPED = "skipped"  # nothing, but the answer lists what was not looked at
UNSURE = "unsure"  # the gate could not finish, so the verdict cannot be "pass"

Identity = tuple[str, str, str, str]


class Size(NamedTuple):
    lines: int
    code: int
    """Letters and digits, which no formatter changes."""


class Finding(NamedTuple):
    gate: str
    rule: str
    path: str
    subject: str
    """What tells it from others of its rule in the file: never a line number or a count."""
    line: int
    message: str
    fix: str = ""
    effect: str = BLOCKS
    size: tuple[int, int] | None = None
    """The file's Size, where that is what is wrong."""
    causes: tuple[str, ...] = ()
    """Other paths that it is owed to. It is in the gates' scope if any of them is."""

    @property
    def identity(self) -> Identity:
        return self.gate, self.rule, self.path, self.subject

    def identity_before(self, renames: Mapping[str, str]) -> Identity:
        """The identity that it had before files moved. A subject may be a path, or a `folder/`."""
        path, subject = renames.get(self.path, self.path), renames.get(self.subject, self.subject)
        if subject.endswith("/"):
            folders = ((folder_of(new), folder_of(old)) for new, old in renames.items())
            subject = next((f"{old}/" for new, old in folders if f"{new}/" == subject), subject)
        return self.gate, self.rule, path, subject

    @property
    def id(self) -> str:
        return identity_id(self.identity)

    def text(self) -> str:
        place = show_path(self.path) + (f":{self.line}" if self.line else "")
        return f"{place}: {one_line(self.message, 400)} [{self.gate}]"

    def data(self) -> dict[str, Any]:
        keys = ("id", "gate", "rule", "path", "line", "message", "fix")
        return {key: getattr(self, key) for key in keys}


def identity_id(identity: Identity) -> str:
    return hashlib.sha256(encode_path("\0".join(identity))).hexdigest()[:10]
