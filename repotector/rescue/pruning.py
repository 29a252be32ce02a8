"""Keeps the store within its bounds of age and size.

The copy of a file that is still on disk is never dropped, since the next command may wipe that
file. Those copies have bounds of their own, for each worktree.
"""

from __future__ import annotations

import time

from repotector.rescue import copies
from repotector.rescue.copies import CURRENT, GONE, Copy
from repotector.rescue.store import Store

KEPT_DAYS = 30
MOST_BYTES, MOST_COPIES = 256_000_000, 50_000


def prune(store: Store) -> None:
    """Drop the copies that left the disk too long ago, then the least valuable that do not fit."""
    now = time.time_ns()
    oldest = now - KEPT_DAYS * 86_400 * 1_000_000_000
    past = copies.select(store, "fate != ? AND ended >= ?", CURRENT, oldest)
    surplus = _surplus(store, past)
    with store:
        store.run("DELETE FROM copies WHERE fate != ? AND ended < ?", CURRENT, oldest)
        store.run("DELETE FROM pins WHERE saved < ?", oldest)
        store.run("DELETE FROM marks WHERE value < ?", oldest)
        for copy in surplus:
            store.run("DELETE FROM copies WHERE id = ? AND fate != ?", copy.id, CURRENT)
        drop_unused_contents(store)
        store.set_mark("added", 0)
        store.set_mark("pruned", now)


def drop_unused_contents(store: Store) -> None:
    used = "SELECT digest FROM copies UNION SELECT digest FROM pins"
    store.run(f"DELETE FROM contents WHERE digest NOT IN ({used})")


def _surplus(store: Store, past: list[Copy]) -> list[Copy]:
    """What must go for the rest to fit.

    First go the copies that a commit holds, then drafts that a later version replaced, and last the
    final versions of files. Within each group, the oldest go first.
    """
    sizes = dict(store.run("SELECT digest, stored + 0 FROM contents WHERE stored NOT NULL"))
    total = sum(sizes.get(digest, 0) for digest in {copy.digest for copy in past})
    if total <= MOST_BYTES and len(past) <= MOST_COPIES:
        return []
    from repotector.git.repository import Repository
    from repotector.rescue.losses import in_commits

    safe = in_commits(store, Repository.discover(store.location.root), past)
    ranked = sorted(past, key=lambda copy: (copy.digest in safe, copy.fate != GONE, -copy.ended))
    room = MOST_BYTES
    for place, copy in enumerate(ranked):
        room -= sizes.pop(copy.digest, 0)
        if room < 0 or place == MOST_COPIES:
            return ranked[place:]
    return []
