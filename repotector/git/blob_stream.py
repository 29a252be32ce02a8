"""Reads a blob of any size, a block at a time."""

from __future__ import annotations

import hashlib
import os
from collections.abc import Iterator
from functools import partial

from repotector.git.process import GitProcess
from repotector.git.repository import Repository
from repotector.git.snapshot import MissingBlobError, Snapshot

_BLOCK = 4_000_000


def blocks_of(repo: Repository, snapshot: Snapshot, path: str, oid: str) -> Iterator[bytes]:
    """The content of a file that is too large to hold: from git, or from disk if git lacks it."""
    if oid in snapshot.contents and os.path.isfile(file := os.path.join(repo.root, path)):
        with open(file, "rb") as stream:
            digest = hashlib.new(repo.object_format, b"blob %d\0" % os.path.getsize(file))
            for block in iter(partial(stream.read, _BLOCK), b""):
                digest.update(block)
                yield block
        # What is found in a file that changed meanwhile must not be cached under the old id.
        if digest.hexdigest() != oid:
            raise MissingBlobError(repo, f"blob {oid[:12]}")
        return
    reader = GitProcess(repo.root, ("cat-file", "blob", oid), repo.environment, quiet=True)
    assert reader.process.stdout
    try:
        yield from iter(partial(reader.process.stdout.read, _BLOCK), b"")
        if reader.process.wait():
            raise MissingBlobError(repo, f"blob {oid[:12]}")
    finally:
        reader.stop()
