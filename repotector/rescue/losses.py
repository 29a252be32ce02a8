"""Which copies exist nowhere else: in no commit, and not on disk."""

from __future__ import annotations

import os
import re
from collections.abc import Collection, Sequence
from contextlib import suppress

from repotector.git.committed import committed_blobs
from repotector.git.repository import Repository, TooLargeError
from repotector.rescue import copies
from repotector.rescue.copies import CURRENT, GONE, Copy
from repotector.rescue.files import read
from repotector.rescue.store import Store, StoreError, digest_of


def nowhere_else(store: Store, repo: Repository, found: Sequence[Copy]) -> list[Copy]:
    """Those of these copies that are in no commit and not on disk.

    One that is missed on disk only now is given as gone.
    """
    files = {(copy.worktree, copy.path) for copy in found}
    on_disk = {file: _digest_on_disk(*file) for file in files}
    missed = [copy for copy in found if on_disk[copy.worktree, copy.path] != copy.digest]
    # Nor is a file lost that was moved within its worktree, or that another has at the same path.
    wanted = {copy.digest for copy in missed}
    moved = {
        (place, copy.digest)
        for copy in copies.select(store, "fate = ?", CURRENT)
        if copy.digest in wanted and _digest_on_disk(copy.worktree, copy.path) == copy.digest
        for place in (copy.worktree, copy.path)
    }
    missed = [
        copy
        for copy in missed
        if moved.isdisjoint((place, copy.digest) for place in (copy.worktree, copy.path))
    ]
    safe = in_commits(store, repo, missed)
    return [
        copy._replace(fate=GONE) if copy.fate == CURRENT else copy
        for copy in missed
        if copy.digest not in safe
    ]


def in_commits(store: Store, repo: Repository, found: Collection[Copy]) -> set[str]:
    """The digests of those of these copies that a commit holds."""
    blobs = _blobs(store, repo, {copy.digest for copy in found})
    paths = {blob: copy.path for copy in found for blob in blobs[copy.digest]}
    since = min((copy.saved for copy in found), default=0) // 1_000_000_000 - 86_400
    committed = committed_blobs(repo, paths, max(since, 0))
    return {digest for digest, ids in blobs.items() if not committed.isdisjoint(ids)}


def is_wiped(store: Store, repo: Repository, copy: Copy) -> bool:
    """Whether most of what this copy added to its file is missing from the file on disk.

    A formatter or a further edit replaces a version too, but keeps its work.
    """
    now = read(os.path.join(copy.worktree, copy.path))
    if now is None:
        return True
    base = None
    with suppress(TooLargeError):
        base = repo.read_blob(copy.base) if copy.base else None
    saved = store.get(copy.digest) or b""
    # Lines that were only joined or split keep their words.
    if (new_words := words_of(saved) - words_of(base)) and new_words <= words_of(now):
        return False
    added = {_squeezed(line) for line in saved.splitlines()}
    added -= {b"", *map(_squeezed, (base or b"").splitlines())}
    if not added:
        return now == base
    return 2 * len(added.intersection(map(_squeezed, now.splitlines()))) < len(added)


def words_of(content: bytes | None) -> set[bytes]:
    return set(re.findall(rb"[\w\x80-\xff]+", content or b""))


def _squeezed(line: bytes) -> bytes:
    return line.translate(None, b" \t'\",;")


def _digest_on_disk(worktree: str, path: str) -> str | None:
    data = read(os.path.join(worktree, path))
    return None if data is None else digest_of(data)


def _blobs(store: Store, repo: Repository, digests: Collection[str]) -> dict[str, list[str]]:
    """The ids that git may know each content by: as it is, and with LF at its line ends."""
    known = dict(store.run("SELECT digest, blobs FROM contents WHERE blobs != ''"))
    fresh = {}
    for digest in digests:
        if digest not in known and (data := store.get(digest)) is not None:
            fresh[digest] = " ".join(map(repo.object_id, {data, data.replace(b"\r\n", b"\n")}))
    if fresh:
        # Keeping them only saves time, so a store that takes no writes can still be listed.
        with suppress(StoreError, OSError), store:
            for digest, ids in fresh.items():
                store.run("UPDATE contents SET blobs = ? WHERE digest = ?", ids, digest)
    known |= fresh
    return {each: list(filter(str.isalnum, str(known.get(each, "")).split())) for each in digests}
