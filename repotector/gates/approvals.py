"""The contents that a person has approved for a path. They hold on every branch of one clone."""

from __future__ import annotations

import json
import os
from collections.abc import Iterator, Sequence
from contextlib import suppress

from repotector.base.files import read_optional, write_atomic
from repotector.gates.approval_files import FORMAT_VERSION, content_file, content_files
from repotector.git.repository import Repository
from repotector.git.snapshot import Change, Entry, Snapshot

_MOST_REPLAYED = 20


def is_approved(
    repo: Repository, path: str, change: Change, within: Snapshot, also: Sequence[Change] = ()
) -> bool:
    """Whether a person approved the content that this change gives the path.

    That is so if they approved these very bytes, or if git's own merging of approved edits into the
    old content gives them, as after a merge, squash, rebase or cherry-pick. `within` is the
    snapshot that holds the new content. The edits in `also` count as approved.
    """
    if os.path.isfile(_file(repo, path, change)):
        return True
    edits = [*also, *_approved_edits(repo, path)]
    if not edits:
        return False
    from repotector.git.replay import is_made_of

    return is_made_of(repo, within, change, edits)


def approve(repo: Repository, path: str, change: Change, why: str) -> None:
    """Records that a person approved this change of the path."""
    record = {"version": FORMAT_VERSION, "path": path, "why": why, **change._asdict()}
    write_atomic(_file(repo, path, change), json.dumps(record).encode() + b"\n")


def _approved_edits(repo: Repository, path: str) -> Iterator[Change]:
    """The latest approvals of the path, newest first. A damaged record is passed over."""
    files = content_files(repo.location, path)
    for file in sorted(files, key=os.path.getmtime, reverse=True)[:_MOST_REPLAYED]:
        with suppress(OSError, ValueError, KeyError, TypeError):
            record = json.loads(read_optional(file) or b"")
            yield Change(*(record[side] and Entry(*record[side]) for side in Change._fields))


def _file(repo: Repository, path: str, change: Change) -> str:
    """The file that records the approval of this change.

    Its name stands for the new content or, for a deletion, for the deleted content.
    """
    content = " ".join(change.new or ("deleted", *(change.old or ())))
    return content_file(repo.location, path, content)
