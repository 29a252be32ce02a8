"""Shares the control room's latest scan of the worktrees among the processes of its panels.

Otherwise each panel would scan all thirty worktrees again whenever one of them changed.
"""

from __future__ import annotations

import os
import time
from collections.abc import Mapping

from repotector.base.packing import store, stored
from repotector.git.repository import Repository
from repotector.git.snapshot import Snapshot
from repotector.rescue.files import read

_FORMAT = 1
_TRUSTED_SECONDS = 2


def share_scans(repo: Repository, by_root: Mapping[str, Snapshot]) -> None:
    """Stores these scans for the other panels' processes.

    It stores names and ids, and no file's content. A scan with gaps is left out.
    """
    plain = {
        root: (snapshot.to_plain(), list(snapshot.contents))
        for root, snapshot in by_root.items()
        if not snapshot.opaque
    }
    store(_file(repo), _FORMAT, (time.time(), plain))


def recent_scans(repo: Repository) -> dict[str, Snapshot]:
    """By root, each scan of a moment ago whose uncommitted files are still as it found them."""
    ended, plain = stored(_file(repo), _FORMAT) or (0, {})
    if abs(time.time() - ended) > _TRUSTED_SECONDS:
        return {}
    scans = {}
    for root, (files, unstored) in plain.items():
        snapshot = Snapshot.from_plain(files)
        contents = {
            new.oid: read(os.path.join(root, path))
            for path, (_, new) in snapshot.changes.items()
            if new and new.oid in unstored
        }
        if all(data is not None and repo.object_id(data) == oid for oid, data in contents.items()):
            scans[root] = snapshot._replace(contents=contents)
    return scans


def _file(repo: Repository) -> str:
    return os.path.join(repo.location.cache_dir, "scans")
