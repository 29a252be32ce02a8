"""A copy: one version of one file in one worktree, with its writer and what became of it."""

from __future__ import annotations

import os

from repotector.base.hints import NamedTuple
from repotector.rescue.store import Store, digest_of

CURRENT, REPLACED, GONE = "current", "replaced", "gone"
"""A copy's fate, as of the last look. It is on disk; or a later uncommitted version took its place;
or its file was removed, or is the same as in HEAD again."""

PERSON = "person"
"""The writer of whatever no agent's tool call accounts for."""
UNSURE = "?"
"""Stands before a visit's id if its command was running, but is not known to write the file."""

ID_LENGTH = 10


class Copy(NamedTuple):
    id: str
    worktree: str
    path: str
    digest: str
    """Empty if the file was deleted or may not be copied. Its writer is still known."""
    mode: int
    base: str
    """The file's blob in HEAD at the time, if it had one."""
    signature: str
    """The file's size and times, which tell without reading it that it has not changed."""
    changed: int
    """When the file was written, in nanoseconds, like the two times below."""
    saved: int
    ended: int = 0
    """When a look first missed it on disk."""
    fate: str = CURRENT
    writer: str = PERSON
    """PERSON or a visit's id."""
    who: str = ""
    """The name of the visit's agent."""
    earlier: str = ""
    """The writers of the uncommitted versions that this one builds on, with spaces between."""
    is_settled: int = 0
    """Whether the writer is final. Until then, the end of a tool call can claim the copy."""

    @property
    def writers(self) -> set[str]:
        """Everybody whose uncommitted changes it may hold."""
        return {self.writer, *self.earlier.split()}


_TYPES = (str, bytes, bytes, str, int, str, str, int, int, int, str, str, str, str, int)


def copy_id(worktree: str, path: str, digest: str) -> str:
    return digest_of(os.fsencode(f"{worktree}\0{path}\0{digest}"))[:ID_LENGTH]


def select(store: Store, condition: str, *values: object) -> list[Copy]:
    """The copies that meet an SQL condition, the oldest first."""
    rows = store.run(f"SELECT * FROM copies WHERE {condition} ORDER BY saved, path", *values)
    if any(tuple(map(type, row)) != _TYPES for row in rows):
        raise store.damaged()
    return [Copy(row[0], os.fsdecode(row[1]), os.fsdecode(row[2]), *row[3:]) for row in rows]


def current_in(store: Store, worktree: str) -> dict[str, Copy]:
    """The worktree's uncommitted files as of the last look, by path."""
    found = select(store, "fate = ? AND worktree = ?", CURRENT, os.fsencode(worktree))
    return {copy.path: copy for copy in found}


def write(store: Store, copy: Copy) -> None:
    row = (copy.id, os.fsencode(copy.worktree), os.fsencode(copy.path), *copy[3:])
    store.run(f"INSERT OR REPLACE INTO copies VALUES ({', '.join('?' * len(row))})", *row)
