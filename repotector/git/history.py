"""Commits: how they descend from each other, what they changed, and how refs moved over them."""

from __future__ import annotations

import os
import sys
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from repotector.base.files import read_optional, write_cache
from repotector.base.packing import pack, read_packed
from repotector.base.text import decode, decode_path
from repotector.git.repository import Repository, literal_pathspecs, split_fields

DEPTH = 1000
# A wider commit is a rename, a reformat or an import, and says nothing of any one file.
WIDEST = 30

_NAMES = ("diff-tree", "--stdin", "--root", "-r", "-z", "--no-renames", "--name-only")


class Commit(NamedTuple):
    id: str
    time: int
    message: str
    paths: list[str]

    @property
    def subject(self) -> str:
        return " ".join(self.message.strip().partition("\n\n")[0].split())


def merge_base(repo: Repository, one: str, other: str) -> str | None:
    """None if the clone holds no commit that both descend from."""
    found = repo.run("merge-base", one, other, ok=(0, 1)).decode().strip()
    if not found:
        # Older releases answer the same for a history that they cannot read. This then fails.
        repo.run("rev-list", "--quiet", one, other, "--")
    return found or None


def is_ancestor(repo: Repository, earlier: str, later: str) -> bool:
    """False too if `earlier` is no longer in the clone."""
    return repo.run("merge-base", earlier, later, ok=(0, 1, 128)).decode().strip() == earlier


def is_shallow(repo: Repository) -> bool:
    return os.path.exists(_shallow_file(repo))


def is_cut_off(repo: Repository, commit: str) -> bool:
    """Whether a shallow clone's history ends here, so that it seems to have added every file."""
    return commit.encode() in (read_optional(_shallow_file(repo)) or b"").split()


def commit_ids(repo: Repository, *walk: str, paths: Collection[str] = ()) -> list[str]:
    """The commits that `git rev-list` finds, newest first."""
    return repo.run("rev-list", *walk, "--", *literal_pathspecs(paths)).decode().split()


def latest_commit_ids(repo: Repository, limit: int, *, roots: bool = True) -> list[str]:
    """HEAD's latest commits, without merges. A root has no parent here, so it lists every file."""
    options = ("--no-merges", f"--min-parents={0 if roots else 1}", f"--max-count={limit}")
    return commit_ids(repo, *options, repo.head) if repo.head else []


def described(repo: Repository, ids: Sequence[str], *options: str) -> Iterator[Commit]:
    """Each commit with the paths that it changed. `options` of `git diff-tree` narrow those."""
    # No path is empty, so an empty field starts a commit.
    layout = ("--always", "--encoding=UTF-8", "--format=%x00%x00%H %ct %B")
    output = repo.run(*_NAMES, *layout, *options, stdin=_lines(ids)) if ids else b""
    for entry in filter(None, output.split(b"\0\0")):
        header, _, names = entry.strip(b"\0").partition(b"\0")
        oid, time, message = decode(header).split(" ", 2)
        paths = decode_path(names.removeprefix(b"\n")).split("\0") if names else []
        yield Commit(oid, int(time or 0), message, paths)


def paths_changed_by(repo: Repository, commits: Sequence[str]) -> set[str]:
    """What these commits changed: of a merge, only the files that differ from every parent.

    An id may be followed by a space and the commit to compare it with, in place of its parents.
    """
    output = repo.run(*_NAMES, "-c", "--no-commit-id", stdin=_lines(commits)) if commits else b""
    return set(split_fields(output))


def recent_commits(repo: Repository, limit: int) -> list[Commit]:
    """HEAD's latest commits, newest first, without merges."""
    return list(described(repo, latest_commit_ids(repo, limit)))


def recent_changes(repo: Repository) -> list[tuple[str, ...]]:
    """The paths of each of the last DEPTH commits, newest first, without merges and wide ones."""
    if repo.head is None:
        return []
    file = os.path.join(repo.location.cache_dir, f"recent-commits-{DEPTH}-{WIDEST}")
    kept: tuple[str, dict[str, tuple[str, ...]]] = read_packed(file) or ("", {})
    head, known = kept
    # A shallow clone can be deepened under the same HEAD.
    state = f"{repo.head} {os.path.getmtime(_shallow_file(repo)) if is_shallow(repo) else ''}"
    if head != state:
        commits = latest_commit_ids(repo, DEPTH)
        for oid, _, _, paths in described(repo, [each for each in commits if each not in known]):
            # Interned, so that one copy of each path is stored.
            known[oid] = tuple(map(sys.intern, paths)) if len(paths) <= WIDEST else ()
        known = {commit: known.get(commit, ()) for commit in commits}
        write_cache(file, pack((state, known)))
    return [paths for paths in known.values() if paths]


def reflog(repo: Repository, ref: str, *options: str) -> list[tuple[str, int, str]]:
    """The commit, time and reason of each move of a ref, newest first. Empty if it is absent."""
    walk = ("log", "--walk-reflogs", "-z", "--no-show-signature", "--date=unix")
    output = repo.run(*walk, "--format=%H %gd %gs", *options, ref, "--", ok=(0, 128))
    rows = (line.split(" ", 2) for line in split_fields(output))
    return [(commit, int(name.rpartition("{")[2][:-1]), why) for commit, name, why in rows]


def _shallow_file(repo: Repository) -> str:
    return os.path.join(repo.location.common_dir, "shallow")


def _lines(commits: Sequence[str]) -> bytes:
    return "".join(f"{commit}\n" for commit in commits).encode()
