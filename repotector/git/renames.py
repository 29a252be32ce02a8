"""Which added files are deleted ones under a new name."""

from __future__ import annotations

import os
import re
import zlib
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial

from repotector.base.memo import remembered
from repotector.base.packing import code_version
from repotector.git.file_history import last_commits
from repotector.git.history import commit_ids, is_shallow
from repotector.git.process import GitError
from repotector.git.repository import Repository, TooLargeError, split_fields
from repotector.git.snapshot import (
    RAW_DIFF,
    Changes,
    MissingBlobError,
    Snapshot,
    diff,
    parse_raw_diff,
    read_blob,
)
from repotector.git.worktree import worktree_snapshot

_LEAST_SHARED = 0.5
_MOST_CANDIDATES = 5000
_SHORT_RUN = 100
_MOST_HOPS = 8
_MOST_COPIES = 50
# A line that this many files hold says nothing about any of them.
_COMMON_LINE = 20
# What formatters add and take away within a line.
_LAYOUT = b" \t\r\f\"'`;,()"
_IN_GIT = Snapshot(None)
_EXACT_RENAMES = ("-r", "-z", "--name-status", "-M100%", "--diff-filter=R")


def find_renames(repo: Repository, before: Snapshot, after: Snapshot) -> dict[str, str]:
    """Each new path with its old one.

    Commits and uncommitted work are paired by one rule, and not by git's own, so that the commit
    hook and CI agree. A short run of commits is also followed step by step, as the hook saw it.
    """
    committed = _between_commits(repo, before.commit, after.commit)
    earlier = before if before.commit == after.commit else Snapshot(after.commit)
    uncommitted = _by_content(repo, diff(repo, earlier, after), earlier, after)
    return committed | {new: committed.get(old, old) for new, old in uncommitted.items()}


def trace_renames(repo: Repository, since: str, after: Snapshot) -> dict[str, str]:
    """Each new path with its old one, followed commit by commit.

    Slower than `find_renames`, but it keeps track of a file however long ago it moved, and of one
    that came after `since`.
    """
    span = f"{since}..{after.commit}"

    def ask() -> dict[str, str]:
        return _through_commits(repo, _commits_in(repo, span))

    origins = dict(ask() if is_shallow(repo) else _cached(repo, span, ask))
    head = Snapshot(after.commit)
    _follow(origins, _by_content(repo, diff(repo, head, after), head, after))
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
    """The renames in one commit.

    A partial clone that lacks the old content shows only the files that moved unchanged.
    """
    try:
        return _between_commits(repo, repo.find_commit(f"{commit}^"), commit)
    except (GitError, MissingBlobError):
        exact = repo.run("diff-tree", "--no-commit-id", *_EXACT_RENAMES, commit, "--")
        return dict(_pairs(exact))


def _pairs(output: bytes) -> Iterator[tuple[str, str]]:
    """The new and old path of each rename that git lists."""
    fields = split_fields(output)
    return zip(fields[2::3], fields[1::3], strict=True)


def _moved(path: str, renames: dict[str, str]) -> str | None:
    """The new name of a file or folder. A folder has moved to where most of its files went."""
    places: Counter[str] = Counter()
    for new, old in renames.items():
        rest = old.removeprefix(path)
        if f"{old}/".startswith(f"{path}/") and new.endswith(rest):
            places[new.removesuffix(rest)] += 1
    return places.most_common(1)[0][0] if places else None


def _between_commits(repo: Repository, before: str | None, after: str | None) -> dict[str, str]:
    if before == after or before is None or after is None:
        return {}

    def ask() -> dict[str, str]:
        changes = diff(repo, Snapshot(before), Snapshot(after))
        gone = {path for path, (_, new) in changes.items() if new is None}
        added = {path for path, (old, _) in changes.items() if old is None}
        if not (gone and added):
            return {}
        renames = _by_content(repo, changes)
        gone, added = gone.difference(renames.values()), added.difference(renames)
        if gone and added:
            commits = _commits_in(repo, f"{before}..{after}", f"-{_SHORT_RUN + 1}")
            traced = _through_commits(repo, commits) if 1 < len(commits) <= _SHORT_RUN else {}
            renames |= {new: old for new, old in traced.items() if new in added and old in gone}
        return renames

    return _cached(repo, f"{before} {after}", ask)


def _commits_in(repo: Repository, span: str, *options: str) -> list[str]:
    """The commits in a range, oldest first."""
    return commit_ids(repo, "--topo-order", "--reverse", *options, "--end-of-options", span)


def _through_commits(repo: Repository, commits: Sequence[str]) -> dict[str, str]:
    """Each path with the one that it had before these commits renamed it."""
    listing = ("diff-tree", "--stdin", "-r", "--diff-filter=AD", "--format=%x00%x00", *RAW_DIFF)
    output = repo.run(*listing, stdin="".join(f"{commit}\n" for commit in commits).encode())
    origins: dict[str, str] = {}
    # No path is empty, so empty fields part one commit from the next.
    for rows in filter(None, re.split(b"(?:^|(?<=\0))\0+\n?", output)):
        changes = {path: change for _, path, change in parse_raw_diff(rows)}
        _follow(origins, _by_content(repo, changes))
    return origins


def _follow(origins: dict[str, str], renames: dict[str, str]) -> None:
    for new, old in renames.items():
        origins[new] = origins.pop(old, old)


def _cached(repo: Repository, commits: str, ask: Callable[[], dict[str, str]]) -> dict[str, str]:
    """The renames in a range of commits, cached because every check asks about the same long
    range since the baseline."""
    file = os.path.join(repo.location.cache_dir, f"renames-{zlib.crc32(commits.encode()) % 32}")
    return remembered(file, (code_version("git"), commits), ask)


def _by_content(
    repo: Repository, differences: Changes, before: Snapshot = _IN_GIT, after: Snapshot = _IN_GIT
) -> dict[str, str]:
    """Each added path with the deleted one whose content is the same or most alike.

    The snapshots hold the contents that git does not have yet.
    """
    changes = sorted(differences.items())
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
    if gone and added and max(len(gone), len(added)) <= _MOST_CANDIDATES:
        old_lines = {path: _lines(repo, before, oid) for path, oid in gone.items()}
        new_lines = {path: _lines(repo, after, oid) for path, oid in added.items()}
        renames |= _pair_similar(old_lines, new_lines)
    return renames


def _shared_ending(first: str, second: str) -> int:
    pairs = zip(first.split("/")[::-1], second.split("/")[::-1], strict=False)
    return sum(one == other for one, other in pairs)


def _lines(repo: Repository, snapshot: Snapshot, oid: str) -> Counter[int]:
    """The blob's lines, each as a hash with the bytes that all its copies take up.

    Spacing and punctuation that formatters change are left out.
    """
    try:
        text = read_blob(repo, snapshot, oid).translate(None, _LAYOUT)
    except TooLargeError:
        return Counter()
    times = Counter(text.split(b"\n"))
    return Counter({hash(line): len(line) * times[line] for line in times if line})


def _likeness(one: Counter[int], other: Counter[int]) -> float:
    """The share of the larger file that both hold, in lines or in bytes, whichever is more."""
    shared = one & other
    return max(
        len(shared) / max(len(one), len(other)), shared.total() / max(one.total(), other.total())
    )


def _pair_similar(old: dict[str, Counter[int]], new: dict[str, Counter[int]]) -> dict[str, str]:
    """Pairs new files with old ones by the lines that they share, the most alike first."""
    holders = defaultdict(list)
    for path, lines in old.items():
        for line in lines:
            holders[line].append(path)
    telling = {line for line, paths in holders.items() if len(paths) < _COMMON_LINE}
    pairs = []
    for path, lines in new.items():
        rare = (holders[line] for line in lines.keys() & telling)
        votes = Counter(holder for group in rare for holder in group)
        for candidate in sorted(votes, key=lambda each: (-votes[each], each))[:3]:
            likeness = _likeness(lines, old[candidate])
            if likeness >= _LEAST_SHARED:
                pairs.append((-likeness, -_shared_ending(candidate, path), path, candidate))
    renames: dict[str, str] = {}
    taken = set()
    for _, _, path, candidate in sorted(pairs):
        if path not in renames and candidate not in taken:
            renames[path] = candidate
            taken.add(candidate)
    return renames
