"""Moves a local branch by compare-and-swap, together with the checkout that is on it.

The files change first and the branch last, so that a checkout never looks as if a person had undone
a landing. A note on disk covers the time in between, and `recover` acts on one that is left over.
The caller holds the landing lock.
"""

from __future__ import annotations

import json
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from typing import NamedTuple

from repotector.base.errors import RepotectorError
from repotector.base.files import read_optional, remove_quietly, write_atomic
from repotector.base.text import encode_path, show_path
from repotector.git.checkout_update import (
    CheckoutBusyError,
    Uncommitted,
    locked_index,
    overwrite_error,
    take_back,
    unlock_index,
    update_files,
)
from repotector.git.checkouts import checkouts
from repotector.git.history import is_ancestor
from repotector.git.location import checked_out_branch
from repotector.git.process import GitError, with_settings
from repotector.git.repository import Repository
from repotector.git.snapshot import Snapshot, diff

_FORMAT_VERSION = 1
# A living git holds the lock on a ref for far less than this many seconds.
_LOCK_SECONDS, _PAUSE_SECONDS = 2, 0.02


class Move(NamedTuple):
    branch: str
    old: str
    new: str

    @property
    def ref(self) -> str:
        return f"refs/heads/{self.branch}"


def checkout_of(repo: Repository, branch: str) -> Repository | None:
    """The worktree that is on the branch. Raises CheckoutBusyError if it cannot follow a move."""
    found = [each for each in checkouts(repo) if each.branch == branch]
    for each in found:
        if command := each.unfinished_command:
            place = show_path(each.location.root)
            raise CheckoutBusyError(
                f"{place} is in the middle of a {command}", "finish or abort it, and land again"
            )
    if len(found) > 1:
        raise CheckoutBusyError(
            f"{show_path(branch)} is checked out twice", "switch one worktree to another branch"
        )
    return found[0].open(repo) if found else None


def move_branch(repo: Repository, move: Move, reason: str) -> bool:
    """Makes the move, with `reason` in the reflog. False if the branch has left `move.old`."""
    checkout = checkout_of(repo, move.branch)
    with locked_index(checkout.location) if checkout else nullcontext():
        if repo.find_commit(move.ref) != move.old:
            return False
        if checkout:
            if checked_out_branch(checkout.location) != move.branch:
                return False
            changes = diff(repo, Snapshot(move.old), Snapshot(move.new))
            if paths := Uncommitted(checkout).in_the_way(changes):
                raise overwrite_error(checkout, paths)
        note = {"version": _FORMAT_VERSION, **move._asdict()}
        write_atomic(_note_file(repo), json.dumps(note).encode())
        has_begun = False
        try:
            with _swapping(checkout or repo, move, reason):
                if checkout:
                    has_begun = True
                    update_files(checkout, move.old, move.new)
        except BaseException as error:
            now = repo.find_commit(move.ref)
            if checkout and has_begun and now != move.new:
                take_back(checkout, move.old, move.new)
            remove_quietly(_note_file(repo))
            if isinstance(error, GitError) and now != move.old:
                return now == move.new
            raise
        remove_quietly(_note_file(repo))
    return True


@contextmanager
def _swapping(repo: Repository, move: Move, reason: str) -> Iterator[None]:
    """Locks the branch at its old commit, and moves it if the block ends well.

    Git gives up the lock when its input ends, so it also does if this process is killed.
    """
    durable = with_settings(repo.environment, {"core.fsync": "reference"})
    git = repo.start("update-ref", "--create-reflog", "-m", reason, "--stdin", environment=durable)
    requests, replies = git.process.stdin, git.process.stdout
    assert requests and replies
    decision = b""
    try:
        requests.write(encode_path(f"start\nupdate {move.ref} {move.new} {move.old}\nprepare\n"))
        requests.flush()
        if [replies.readline(), replies.readline()][1] == b"prepare: ok\n":
            yield
            decision = b"commit\n"
    finally:
        try:
            git.finish(decision)
        except GitError:
            if git.process.returncode < 0:  # A signal ended it, so its locks are still there.
                _remove_ref_locks(repo, move)
            raise


def recover(repo: Repository) -> str:
    """Clears up after a lander that was killed. Gives what a person should know of that."""
    for each in checkouts(repo):
        unlock_index(each.location)
    move = _unfinished_move(repo)
    if move is None:
        return ""
    _remove_ref_locks(repo, move)
    now = repo.find_commit(move.ref)
    is_done = now is not None and is_ancestor(repo, move.new, now)
    if not is_done and repo.has_commit(move.new) and (checkout := checkout_of(repo, move.branch)):
        with locked_index(checkout.location):
            take_back(checkout, move.old, move.new)
    os.remove(_note_file(repo))
    return "" if is_done else "an earlier landing was cut short, and has been taken back"


def _unfinished_move(repo: Repository) -> Move | None:
    file = _note_file(repo)
    if (written := read_optional(file)) is None:
        return None
    with suppress(ValueError, KeyError, TypeError):
        note = json.loads(written)
        move = Move(*(note[field] for field in Move._fields))
        is_text = all(isinstance(field, str) for field in move)
        if note["version"] == _FORMAT_VERSION and is_text and (move.old + move.new).isalnum():
            return move
    raise RepotectorError(
        f"{show_path(file)}, the note of an unfinished landing, cannot be read",
        "see `git status` where the integration branch is checked out, then delete the note",
    )


def _remove_ref_locks(repo: Repository, move: Move) -> None:
    common = repo.location.common_dir
    locks = [f"{common}/{move.ref}.lock", f"{common}/reftable/tables.list.lock"]
    locks += (f"{each.location.git_dir}/HEAD.lock" for each in checkouts(repo))
    for lock in locks:
        _remove_if_abandoned(lock, move.new)


def _remove_if_abandoned(lock: str, commit: str) -> None:
    """Removes a lock that is as our git would have left it, if it does not go by itself."""
    with suppress(OSError):
        first = os.stat(lock)
        deadline = time.monotonic() + _LOCK_SECONDS
        while time.time() - first.st_mtime < _LOCK_SECONDS and time.monotonic() < deadline:
            time.sleep(_PAUSE_SECONDS)
            if os.stat(lock).st_mtime_ns != first.st_mtime_ns:
                return
        if commit.encode().startswith((read_optional(lock) or b"").strip()):
            os.remove(lock)


def _note_file(repo: Repository) -> str:
    return os.path.join(repo.location.state_dir, "landing", "move.json")
