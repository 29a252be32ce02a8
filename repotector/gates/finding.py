"""One thing that a gate objects to."""

from __future__ import annotations

import hashlib
from collections.abc import Mapping
from typing import Any, NamedTuple

from repotector.base.paths import folder_of
from repotector.base.secrets import redact
from repotector.base.secrets.paths import safe_place
from repotector.base.text import encode_path, one_line

# What a new finding does to the verdict.
BLOCKS = "blocks"
WARNS = "warns"
SKIPPED = "skipped"  # nothing, but the answer lists what was not looked at
UNSURE = "unsure"  # the gate could not finish, so the verdict cannot be "pass"

UNFETCHED = "unfetched"
"""The rule of a finding on a file that a partial clone lacks. Such a file is skipped only if the
change left it alone."""

Identity = tuple[str, str, str, str]
"""A finding's gate, rule, path and subject."""


class Size(NamedTuple):
    lines: int
    code: int
    """The number of letters and digits, which no formatter changes."""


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
    """The file's Size, if the finding is that the file is too large."""
    causes: tuple[str, ...] = ()
    """Other paths that cause it. It is in the gates' scope if any of them is."""
    is_inherited: bool = False
    """Whether it is newer than the baseline, but was committed before the change being judged."""

    @property
    def identity(self) -> Identity:
        return self.gate, self.rule, self.path, self.subject

    def identity_before(self, renames: Mapping[str, str]) -> Identity:
        return moved_identity(self.identity, renames)

    @property
    def id(self) -> str:
        return identity_id(self.identity)

    @property
    def place(self) -> str:
        return safe_place(self.path, self.line)

    @property
    def reason(self) -> str:
        """The message as it may be shown. The paths and imports in it may hold a key."""
        return one_line(redact(self.message), 400)

    def text(self) -> str:
        return f"{self.place}: {self.reason} [{self.gate}]"

    def data(self) -> dict[str, Any]:
        return {
            "id": self.id,
            "gate": self.gate,
            "rule": self.rule,
            "path": redact(self.path),
            "line": self.line,
            "message": redact(self.message),
            "fix": redact(self.fix),
        }


def identity_id(identity: Identity) -> str:
    """The short id by which people name a finding."""
    return hashlib.sha256(encode_path("\0".join(identity))).hexdigest()[:10]


def moved_identity(identity: Identity, moves: Mapping[str, str]) -> Identity:
    """The same finding on the other side of these moves. A subject may be a path or a `folder/`."""
    gate, rule, path, subject = identity
    if subject.endswith("/"):
        folders = ((f"{folder_of(one)}/", f"{folder_of(other)}/") for one, other in moves.items())
        subject = next((other for one, other in folders if one == subject), subject)
    return gate, rule, moves.get(path, path), moves.get(subject, subject)
