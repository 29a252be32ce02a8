"""What a range of commits wrote: every version of a file, and every message."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from repotector.git.history import commit_ids
from repotector.git.repository import Repository, split_fields
from repotector.git.snapshot import EXECUTABLE, RAW_DIFF, REGULAR


class Version(NamedTuple):
    commit: str
    path: str
    oid: str
    """The blob's id. Empty if the commit left no regular file there."""
    earlier: tuple[str, ...]
    """The file's blobs in the commit's parents."""


def versions_between(repo: Repository, base: str, tip: str) -> Iterator[Version]:
    """What `tip`'s commits since `base` changed, oldest first. A merge counts for its own edits."""
    commits = commit_ids(repo, "--topo-order", "--reverse", tip, f"^{base}")
    listed = "".join(f"{commit}\n" for commit in commits).encode()
    output = repo.run("diff-tree", "--stdin", "--root", "-r", "-c", *RAW_DIFF, stdin=listed)
    fields, commit = iter(split_fields(output)), ""
    for field in fields:
        if not field.startswith(":"):
            commit = field
            continue
        # A mode for each parent and for the result, then their ids, then a status.
        words = field.lstrip(":").split(" ")
        sides = len(words) // 2
        *earlier, oid = (
            oid if mode in (REGULAR, EXECUTABLE) else ""
            for mode, oid in zip(words[:sides], words[sides:-1], strict=True)
        )
        yield Version(commit, next(fields), oid, tuple(filter(None, earlier)))


def messages_between(repo: Repository, base: str, tip: str) -> list[tuple[str, bytes]]:
    """The id and the whole message of each of `tip`'s commits since `base`, oldest first."""
    listing = ("rev-list", "--reverse", "--no-commit-header", "--format=%H %B%x00")
    rows = repo.run(*listing, tip, f"^{base}", "--").split(b"\0\n")[:-1]
    return [(commit.decode(), text) for commit, _, text in (row.partition(b" ") for row in rows)]
