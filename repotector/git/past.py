"""What became of files, and what history says about them."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from repotector.base.files import write_cache
from repotector.base.packing import pack, read_packed
from repotector.base.text import decode, decode_path
from repotector.git.history import merge_base
from repotector.git.renames import find_renames
from repotector.git.repository import Repository
from repotector.git.selection import entries_in, literal_pathspecs
from repotector.git.snapshot import Snapshot
from repotector.git.worktree import worktree_snapshot

_MOST_HOPS = 8
_LOG = ("log", "--no-merges", "--no-renames", "--no-show-signature", "--name-only", "-z")


class Commit(NamedTuple):
    id: str
    message: str
    paths: list[str]


def recent_commits(repo: Repository, limit: int) -> list[Commit]:
    """Newest first, without merges."""
    return list(_commits(repo, f"--max-count={limit}")) if repo.head else []


def _commits(repo: Repository, *options: str, paths: Sequence[str] = ()) -> Iterator[Commit]:
    # No path and no message can be empty, so an empty field starts a commit.
    arguments = (
        *_LOG,
        "--format=%x00%x00%H%x00.%B",
        *options,
        "HEAD",
        "--",
        *literal_pathspecs(paths),
    )
    for entry in repo.run(*arguments).split(b"\0\0")[1:]:
        if fields := [field for field in entry.split(b"\0") if field]:
            names = [decode_path(name) for name in fields[2:]]
            names[:1] = [name.removeprefix("\n") for name in names[:1]]
            yield Commit(fields[0].decode(), decode(fields[1][1:]), names)


def last_commits(repo: Repository, paths: Sequence[str], *options: str) -> dict[str, str]:
    """The commit that last touched each of these files and folders, where one did."""
    if not paths or repo.head is None:
        return {}
    file = os.path.join(repo.location.cache_dir, "records", f"last{''.join(options)}")
    kept: tuple[str, dict[str, str]] = read_packed(file) or ("", {})
    head, known = kept
    wanted = [path for path in paths if path not in known]
    if head != repo.head and known:
        # Walking all history again at each commit would cost seconds in an old repository.
        if repo.find_commit(head) and merge_base(repo, head, repo.head) == head:
            known |= _first_touches(repo, list(known), *options, f"^{head}")
        else:
            known, wanted = {}, list(paths)
    if wanted or head != repo.head:
        known |= dict.fromkeys(wanted, "") | _first_touches(repo, wanted, *options)
        write_cache(file, pack((repo.head, known)))
    return {path: known[path] for path in paths if known[path]}


def _first_touches(repo: Repository, paths: Sequence[str], *options: str) -> dict[str, str]:
    wanted = set(paths)
    touches: dict[str, str] = {}
    for commit in _commits(repo, *options, paths=paths) if paths else ():
        for path in commit.paths:
            while path:
                if path in wanted:
                    touches.setdefault(path, commit.id)
                path = path.rpartition("/")[0]
    return touches


def later_names(repo: Repository, gone: Sequence[str]) -> dict[str, str]:
    """Where files and folders that are no longer on disk were moved, committed or not."""
    if not gone:
        return {}
    uncommitted = find_renames(repo, Snapshot(repo.head), worktree_snapshot(repo))
    by_commit: dict[str, dict[str, str]] = {}
    names: dict[str, str] = {}
    searching = {path: path for path in gone}
    for _ in range(_MOST_HOPS):
        steps = {old: _moved(now, uncommitted) for old, now in searching.items()}
        unexplained = [searching[old] for old, step in steps.items() if step is None]
        deletions = last_commits(repo, unexplained, "--diff-filter=D")
        for old, now in searching.items():
            if commit := deletions.get(now):
                if commit not in by_commit:
                    before = Snapshot(repo.find_commit(f"{commit}^"))
                    by_commit[commit] = find_renames(repo, before, Snapshot(commit))
                steps[old] = _moved(now, by_commit[commit])
        moved = {old: step for old, step in steps.items() if step}
        names |= {o: n for o, n in moved.items() if os.path.lexists(os.path.join(repo.root, n))}
        searching = {old: new for old, new in moved.items() if old not in names}
    return names


def _moved(path: str, renames: dict[str, str]) -> str | None:
    """A folder went where most of its files did."""
    homes = Counter(
        new.removesuffix(rest)
        for new, old in renames.items()
        if f"{old}/".startswith(f"{path}/") and new.endswith(rest := old[len(path) :])
    )
    return homes.most_common(1)[0][0] if homes else None


def inherited_paths(repo: Repository, other: str, paths: Sequence[str]) -> set[str]:
    """Those of `paths` that were there when HEAD and `other` parted."""
    fork = (
        repo.run("merge-base", "--end-of-options", "HEAD", other, ok=(0, 1, 128)).decode().strip()
    )
    return set(entries_in(repo, Snapshot(fork or None), paths))
