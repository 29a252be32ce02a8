"""Which added files are deleted ones under a new name."""

from __future__ import annotations

import os
import zlib
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial

from repotector.base.memo import remembered
from repotector.git.file_history import last_commits
from repotector.git.history import is_shallow
from repotector.git.process import GitError
from repotector.git.repository import Repository, TooLargeError, split_fields
from repotector.git.snapshot import Snapshot, diff, read_blob
from repotector.git.worktree import worktree_snapshot

_LEAST_SHARED = 0.5
_SIZE_LIMIT = 1_000_000
_MOST_HOPS = 8
_MOST_COPIES = 50
# A line that this many files hold says nothing about any of them.
_COMMON_LINE = 20
_RENAMES = ("-r", "-z", "--name-status", "--find-renames", "-l5000", "--diff-filter=R")


def find_renames(repo: Repository, before: Snapshot, after: Snapshot) -> dict[str, str]:
    """Each new path with its old one. Git judges commits; what is uncommitted it cannot read."""
    committed = _between_commits(repo, before.commit, after.commit)
    earlier = before if before.commit == after.commit else Snapshot(after.commit)
    uncommitted = _by_content(repo, earlier, after)
    return committed | {new: committed.get(old, old) for new, old in uncommitted.items()}


def trace_renames(repo: Repository, since: str, after: Snapshot) -> dict[str, str]:
    """Each new path with its old one, followed commit by commit.

    Slower than `find_renames`, but it keeps track of a file that moved and was then rewritten, or
    that came after `since`.
    """
    span = f"{since}..{after.commit}"

    def ask() -> bytes:
        commits = repo.run("rev-list", "--topo-order", "--reverse", "--end-of-options", span, "--")
        return repo.run("diff-tree", "--stdin", "--no-commit-id", *_RENAMES, stdin=commits)

    committed = _pairs(ask() if is_shallow(repo) else _cached(repo, span, ask))
    uncommitted = _by_content(repo, Snapshot(after.commit), after)
    origins: dict[str, str] = {}
    for new, old in (*committed, *uncommitted.items()):
        origins[new] = origins.pop(old, old)
    return origins


def later_names(repo: Repository, gone: Sequence[str]) -> dict[str, str]:
    """Where files and folders that are no longer on disk were moved, committed or not."""
    if not gone:
        return {}
    uncommitted = find_renames(repo, Snapshot(repo.head), worktree_snapshot(repo))
    renamed_by = cache(partial(_renamed_by, repo))
    names: dict[str, str] = {}
    last_known = {path: path for path in gone}
    for _ in range(_MOST_HOPS):
        moves = {path: _moved(path, uncommitted) for path in last_known.values()}
        unexplained = [path for path, new in moves.items() if new is None]
        for path, commit in last_commits(repo, unexplained, "--diff-filter=D").items():
            moves[path] = _moved(path, renamed_by(commit))
        moved = {first: new for first, path in last_known.items() if (new := moves[path])}
        last_known = {}
        for first, new in moved.items():
            if os.path.lexists(os.path.join(repo.root, new)):
                names[first] = new
            else:
                last_known[first] = new
    return names


def _renamed_by(repo: Repository, commit: str) -> dict[str, str]:
    """In a partial clone that lacks the old content, only files that moved unchanged."""
    try:
        return _between_commits(repo, repo.find_commit(f"{commit}^"), commit)
    except GitError:
        exact = repo.run("diff-tree", "--no-commit-id", *_RENAMES, "-M100%", commit, "--")
        return dict(_pairs(exact))


def _pairs(output: bytes) -> Iterator[tuple[str, str]]:
    """The new and old path of each rename that git lists."""
    fields = split_fields(output)
    return zip(fields[2::3], fields[1::3], strict=True)


def _moved(path: str, renames: dict[str, str]) -> str | None:
    """The new name of a file, or of a folder: that is where most of its files went."""
    places: Counter[str] = Counter()
    for new, old in renames.items():
        rest = old.removeprefix(path)
        if f"{old}/".startswith(f"{path}/") and new.endswith(rest):
            places[new.removesuffix(rest)] += 1
    return places.most_common(1)[0][0] if places else None


def _between_commits(repo: Repository, before: str | None, after: str | None) -> dict[str, str]:
    if before == after or before is None or after is None:
        return {}
    ask = partial(repo.run, "diff-tree", *_RENAMES, "--end-of-options", before, after, "--")
    return dict(_pairs(_cached(repo, f"{before} {after}", ask)))


def _cached(repo: Repository, commits: str, ask: Callable[[], bytes]) -> bytes:
    """Every judgement asks about the same long stretch since the baseline."""
    file = os.path.join(repo.location.cache_dir, f"renames-{zlib.crc32(commits.encode()) % 32}")
    return remembered(file, commits, ask)


def _by_content(repo: Repository, before: Snapshot, after: Snapshot) -> dict[str, str]:
    changes = diff(repo, before, after).items()
    gone = {path: old.oid for path, (old, new) in changes if old and not new and old.is_file}
    added = {path: new.oid for path, (old, new) in changes if new and not old and new.is_file}
    renames = {}
    gone_by_oid = defaultdict(list)
    for path, oid in gone.items():
        gone_by_oid[oid].append(path)
    for path, oid in list(added.items()):
        if gone_by_oid[oid]:
            candidates = gone_by_oid[oid][:_MOST_COPIES]
            old_path = max(candidates, key=lambda each: _shared_ending(each, path))
            renames[path] = old_path
            gone_by_oid[oid].remove(old_path)
            del added[path], gone[old_path]
    if gone and added:
        old_lines = {path: _lines(repo, before, oid) for path, oid in gone.items()}
        new_lines = {path: _lines(repo, after, oid) for path, oid in added.items()}
        renames |= _pair_similar(old_lines, new_lines)
    return renames


def _shared_ending(first: str, second: str) -> int:
    pairs = zip(first.split("/")[::-1], second.split("/")[::-1], strict=False)
    return sum(one == other for one, other in pairs)


def _lines(repo: Repository, snapshot: Snapshot, oid: str) -> set[int]:
    try:
        lines = read_blob(repo, snapshot, oid, _SIZE_LIMIT).splitlines()
    except TooLargeError:
        return set()
    return {hash(stripped) for line in lines if (stripped := line.strip())}


def _pair_similar(old: dict[str, set[int]], new: dict[str, set[int]]) -> dict[str, str]:
    """Pairs new files with old ones by the lines that they share, the most alike first."""
    holders = defaultdict(list)
    for path, lines in old.items():
        for line in lines:
            holders[line].append(path)
    pairs = []
    for path, lines in new.items():
        rare = (holders[line] for line in lines if len(holders[line]) < _COMMON_LINE)
        votes = Counter(holder for group in rare for holder in group)
        for candidate in sorted(votes, key=lambda each: (-votes[each], each))[:3]:
            likeness = len(lines & old[candidate]) / max(len(lines), len(old[candidate]))
            if likeness >= _LEAST_SHARED:
                pairs.append((-likeness, -_shared_ending(candidate, path), path, candidate))
    renames: dict[str, str] = {}
    taken = set()
    for _, _, path, candidate in sorted(pairs):
        if path not in renames and candidate not in taken:
            renames[path] = candidate
            taken.add(candidate)
    return renames
