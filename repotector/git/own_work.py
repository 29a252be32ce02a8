"""Tells the changes that were made in a worktree from those that were only pulled into it."""

from __future__ import annotations

from collections import Counter
from itertools import takewhile

from repotector.git.history import merge_heads
from repotector.git.repository import Repository, TooLargeError, split_fields
from repotector.git.snapshot import Change, Changes, MissingBlobError, Snapshot, diff, read_blob

# How the reflog names the moves of HEAD that make a commit. A rebase only carries old ones over.
_AUTHORING = ("commit", "cherry-pick", "revert", "am:")


def reflog_mark(repo: Repository) -> str:
    """Names the latest move of HEAD, so that later ones can be told without trusting a clock."""
    return "".join(_reflog(repo, "-1"))


def own_changes(repo: Repository, entry: Snapshot, mark: str, now: Snapshot) -> Changes:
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
    own = uncommitted | _paths_of(repo, _commits_made(repo, entry.commit, mark, now.commit))
    return {path: change for path, change in changes.items() if path in own}


def committed_on(repo: Repository, entry: Snapshot, tip: str) -> Changes:
    """The same for a worktree that is gone, of which only a branch is left."""
    own = _paths_of(repo, _unshared_commits(repo, entry.commit, tip))
    changes = diff(repo, entry, Snapshot(tip))
    return {path: change for path, change in changes.items() if path in own}


def _reflog(repo: Repository, *options: str) -> list[str]:
    if repo.head is None:
        return []
    walk = ("log", "--walk-reflogs", "-z", "--no-show-signature", "--date=unix")
    return split_fields(repo.run(*walk, "--format=%H %gd %gs", *options, "HEAD", "--"))


def _commits_made(repo: Repository, before: str | None, mark: str, after: str | None) -> list[str]:
    """Each as a line for `diff-tree --stdin`: the commit, then what to compare it with, if not
    its parents. An amended commit is compared with the one it replaced."""
    log = _reflog(repo)
    moves = [line.split(" ", 2) for line in takewhile(lambda line: line != mark, log)]
    if not moves:
        return _unshared_commits(repo, before, after) if after else []
    earlier = [*(move[0] for move in moves[1:]), before or ""]
    return [
        f"{commit} {replaced}".strip() if action.startswith("commit (amend)") else commit
        for (commit, _, action), replaced in zip(moves, earlier, strict=True)
        if action.startswith(_AUTHORING)
    ]


def _unshared_commits(repo: Repository, before: str | None, after: str) -> list[str]:
    """The best guess without a reflog: the branch's own line of commits that no remote has."""
    line = ("rev-list", "--first-parent", "--no-merges", after, "--not", "--remotes")
    return repo.run(*line, *filter(None, [before]), "--").decode().split()


def _paths_of(repo: Repository, commits: list[str]) -> set[str]:
    """Of a merge, only the files that differ from every parent."""
    options = ("--stdin", "-r", "-c", "--root", "--no-commit-id", "--no-renames", "--name-only")
    lines = "".join(f"{commit}\n" for commit in commits).encode()
    return set(split_fields(repo.run("diff-tree", *options, "-z", stdin=lines)))


def _same_edit(repo: Repository, entry: Snapshot, now: Snapshot, path: str) -> bool:
    """Whether an uncommitted edit was merely carried over a pull, as by `--autostash`."""
    if path not in entry.changes or path not in now.changes:
        return False
    try:
        return _edit(repo, entry, entry.changes[path]) == _edit(repo, now, now.changes[path])
    except (TooLargeError, MissingBlobError):
        return False


def _edit(repo: Repository, snapshot: Snapshot, change: Change) -> tuple[Counter[bytes], ...]:
    old, new = (
        Counter(read_blob(repo, snapshot, side.oid).splitlines() if side else ()) for side in change
    )
    return old - new, new - old
