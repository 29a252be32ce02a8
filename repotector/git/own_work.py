"""Tells the changes that were made in a worktree from those that were only pulled into it."""

from __future__ import annotations

from collections import Counter
from itertools import takewhile

from repotector.git.history import ReflogEntry, commit_ids, paths_changed_by, reflog
from repotector.git.repository import Repository, TooLargeError
from repotector.git.snapshot import Change, Changes, MissingBlobError, Snapshot, diff, read_blob
from repotector.git.unfinished import merge_heads

# How the reflog names the moves of HEAD that make a commit. A rebase only carries old ones over.
_AUTHORING = ("commit", "cherry-pick", "revert", "am:")


def reflog_position(repo: Repository) -> str:
    """Names the latest move of HEAD, so that later ones can be told without trusting a clock."""
    return "".join(map(_position, reflog(repo, "HEAD", "-1")))


def own_changes(repo: Repository, entry: Snapshot, position: str, now: Snapshot) -> Changes:
    """What differs between two states of this worktree, less what others' commits brought."""
    changes = diff(repo, entry, now)
    incoming = merge_heads(repo)
    if entry.commit == now.commit and not incoming:
        return changes
    uncommitted = {
        path for path in {*entry.changes, *now.changes} if not _same_edit(repo, entry, now, path)
    }
    for head in incoming:
        uncommitted &= {*diff(repo, Snapshot(head), now), *entry.changes}
    own = uncommitted | paths_changed_by(
        repo, _commits_made(repo, entry.commit, position, now.commit)
    )
    return {path: change for path, change in changes.items() if path in own}


def committed_on(repo: Repository, entry: Snapshot, tip: str) -> Changes:
    """The changes committed on a branch since `entry`.

    This stands in for `own_changes` once the worktree is gone.
    """
    own = paths_changed_by(repo, _unshared_commits(repo, entry.commit, tip))
    changes = diff(repo, entry, Snapshot(tip))
    return {path: change for path, change in changes.items() if path in own}


def _position(move: ReflogEntry) -> str:
    return f"{move.commit} HEAD@{{{move.time}}} {move.reason}"


def _commits_made(
    repo: Repository, before: str | None, position: str, after: str | None
) -> list[str]:
    """The commits made in this worktree since the reflog was at `position`.

    The id of an amended commit is followed by that of the one it replaced, so that the two are
    compared.
    """
    moves = list(takewhile(lambda move: _position(move) != position, reflog(repo, "HEAD")))
    if not moves:
        return _unshared_commits(repo, before, after) if after else []
    earlier = [*(move.commit for move in moves[1:]), before or ""]
    return [
        f"{commit} {replaced}".strip() if action.startswith("commit (amend)") else commit
        for (commit, _, action), replaced in zip(moves, earlier, strict=True)
        if action.startswith(_AUTHORING)
    ]


def _unshared_commits(repo: Repository, before: str | None, after: str) -> list[str]:
    """The branch's own commits that no remote has.

    Without a reflog, that is the best guess at what was made here.
    """
    since = [f"^{before}"] if before else []
    return commit_ids(repo, "--first-parent", "--no-merges", after, *since, "--not", "--remotes")


def _same_edit(repo: Repository, entry: Snapshot, now: Snapshot, path: str) -> bool:
    """Whether an uncommitted edit was merely carried over a pull, as by `--autostash`."""
    if path not in entry.changes or path not in now.changes:
        return False
    try:
        return _changed_lines(repo, entry, entry.changes[path]) == _changed_lines(
            repo, now, now.changes[path]
        )
    except (TooLargeError, MissingBlobError):
        return False


def _changed_lines(
    repo: Repository, snapshot: Snapshot, change: Change
) -> tuple[Counter[bytes], ...]:
    """The lines that the change removed, and those that it added."""
    old, new = (
        Counter(read_blob(repo, snapshot, side.oid).splitlines() if side else ()) for side in change
    )
    return old - new, new - old
