"""A person's approval of a change that is not made yet. It covers one commit on one branch.

An agent whose client cannot ask needs this before it may edit a protected path. Format 1 knew only
this kind of approval and gave it no end, so it is read as one that ends in the same way.
"""

from __future__ import annotations

import json
import os
from contextlib import suppress
from typing import Any

from repotector.base.files import read_optional, remove_quietly, write_atomic
from repotector.gates.approval_files import FORMAT_VERSION, advance_file, branch_label
from repotector.gates.approvals import approve
from repotector.git.history import commit_ids
from repotector.git.repository import Repository
from repotector.git.snapshot import Change, Entry, Snapshot, entry_at


def approve_next_change(repo: Repository, path: str, why: str) -> None:
    """Lets the path change on the current branch, until a change to it is committed."""
    _write(repo, path, {"why": why, "old": entry_at(repo, Snapshot(repo.head), path)})


def is_next_change_approved(repo: Repository, path: str) -> bool:
    """Whether an advance approval is open for the path.

    One that a commit has used is closed here.
    """
    record = _read(repo, path)
    if record is None:
        return False
    old, now = record["old"], entry_at(repo, Snapshot(repo.head), path)
    if old == now:
        return True
    with suppress(OSError):  # The git folder may be read-only.
        if not record.get("isUsed"):  # No commit hook ran, so its content is not recorded yet.
            approve(repo, path, Change(old, now), record["why"])
        remove_quietly(advance_file(repo.location, path))
    return False


def bind_to_content(repo: Repository, path: str, change: Change) -> None:
    """Records what an open approval is being used for, so that it follows that content."""
    if is_next_change_approved(repo, path) and (record := _read(repo, path)):
        with suppress(OSError):
            approve(repo, path, change, record["why"])
            _write(repo, path, record | {"isUsed": True})


def _read(repo: Repository, path: str) -> dict[str, Any] | None:
    file = advance_file(repo.location, path)
    if not os.path.isfile(file):
        return None
    record: dict[str, Any] = {"why": ""}
    with suppress(ValueError, KeyError, TypeError):
        record |= json.loads(read_optional(file) or b"")
        return record | {"old": record["old"] and Entry(*record["old"])}
    # Format 1, like a damaged record, names no content. The file's date tells what it was.
    before = f"--before=@{int(os.path.getmtime(file))} +0000"
    then = commit_ids(repo, "-1", "--first-parent", before, repo.head) if repo.head else []
    return record | {"old": entry_at(repo, Snapshot(next(iter(then), repo.head)), path)}


def _write(repo: Repository, path: str, record: dict[str, Any]) -> None:
    record = record | {
        "version": FORMAT_VERSION,
        "branch": branch_label(repo.location),
        "path": path,
    }
    write_atomic(advance_file(repo.location, path), json.dumps(record).encode() + b"\n")
