"""Commits: how they descend from each other, what they changed, and how refs moved over them."""

from __future__ import annotations

import os
import sys
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from repotector.base.errors import RepotectorError
from repotector.base.files import read_optional
from repotector.base.packing import last_stored, store
from repotector.base.text import decode, decode_path, one_line
from repotector.git.repository import Repository, literal_pathspecs, split_fields

_RECENT_COMMITS = 1000
# A wider commit is a rename, a reformat or an import, and says nothing of any one file.
WIDEST_COMMIT = 30

_LIST_PATHS = ("diff-tree", "--stdin", "--root", "-r", "-z", "--no-renames", "--name-only")


class ReflogEntry(NamedTuple):
    commit: str
    time: int
    reason: str


class Commit(NamedTuple):
    id: str
    time: int
    message: str
    paths: list[str]

    @property
    def subject(self) -> str:
        return " ".join(self.message.strip().partition("\n\n")[0].split())


def merge_base(repo: Repository, one: str, other: str) -> str | None:
    """The commits' merge base. None if the clone holds no commit that both descend from."""
    found = repo.run("merge-base", one, other, ok=(0, 1)).decode().strip()
    if not found:
        # Older releases answer the same for a history that they cannot read. This then fails.
        repo.run("rev-list", "--quiet", one, other, "--")
    return found or None


def fork_point(repo: Repository, base: str, head: str = "HEAD") -> str:
    """The merge base of two names that a user gave, or an error that says why there is none."""
    target, tip = repo.find_commit(base), repo.commit(head)
    if fork := target and merge_base(repo, target, tip):
        return fork
    if is_shallow(repo):
        raise RepotectorError(
            f'this shallow clone does not reach back to where it left "{one_line(base)}"',
            "run `git fetch --unshallow` and fetch the base; in GitHub Actions, `fetch-depth: 0`",
        )
    repo.commit(base)  # Raises if there is no such commit.
    raise RepotectorError(
        f'"{one_line(base)}" and "{one_line(head)}" share no history', "name another base"
    )


def is_ancestor(repo: Repository, earlier: str, later: str) -> bool:
    """Whether `later` descends from `earlier`. False if `earlier` is no longer in the clone."""
    return repo.run("merge-base", earlier, later, ok=(0, 1, 128)).decode().strip() == earlier


def is_shallow(repo: Repository) -> bool:
    return os.path.exists(_shallow_file(repo))


def is_cut_off(repo: Repository, commit: str) -> bool:
    """Whether a shallow clone's history ends here, so that it seems to have added every file."""
    return commit.encode() in (read_optional(_shallow_file(repo)) or b"").split()


def commit_ids(repo: Repository, *walk: str, paths: Collection[str] = ()) -> list[str]:
    """The commits that `git rev-list` finds, newest first."""
    return repo.run("rev-list", *walk, "--", *literal_pathspecs(paths)).decode().split()


def commits_with_parents(repo: Repository, *walk: str, paths: Collection[str]) -> list[list[str]]:
    """As `commit_ids`, but each is followed by the commits that it took these paths from."""
    output = repo.run("rev-list", "--parents", *walk, "--", *literal_pathspecs(paths))
    return [line.split() for line in output.decode().splitlines()]


def latest_commit_ids(repo: Repository, limit: int, *, roots: bool = True) -> list[str]:
    """HEAD's latest commits, without merges.

    Pass `roots=False` to leave out commits without a parent, which seem to change every file.
    """
    options = ("--no-merges", f"--min-parents={0 if roots else 1}", f"--max-count={limit}")
    return commit_ids(repo, *options, repo.head) if repo.head else []


def read_commits(repo: Repository, ids: Sequence[str], *options: str) -> Iterator[Commit]:
    """Each commit with the paths that it changed. `options` of `git diff-tree` narrow those."""
    # No path is empty, so an empty field starts a commit.
    layout = ("--always", "--encoding=UTF-8", "--format=%x00%x00%H %ct %B")
    output = repo.run(*_LIST_PATHS, *layout, *options, stdin=_lines(ids)) if ids else b""
    for entry in filter(None, output.split(b"\0\0")):
        header, _, names = entry.strip(b"\0").partition(b"\0")
        oid, time, message = decode(header).split(" ", 2)
        paths = decode_path(names.removeprefix(b"\n")).split("\0") if names else []
        yield Commit(oid, int(time or 0), message, paths)


def paths_changed_by(repo: Repository, commits: Sequence[str]) -> set[str]:
    """What these commits changed: of a merge, only the files that differ from every parent.

    An id may be followed by a space and the commit to compare it with, in place of its parents.
    """
    output = (
        repo.run(*_LIST_PATHS, "-c", "--no-commit-id", stdin=_lines(commits)) if commits else b""
    )
    return set(split_fields(output))


def recent_commits(repo: Repository, limit: int) -> list[Commit]:
    """HEAD's latest commits, newest first, without merges."""
    return list(read_commits(repo, latest_commit_ids(repo, limit)))


def recent_changes(repo: Repository) -> list[tuple[str, ...]]:
    """The paths of each recent commit, newest first, without merges and very wide commits."""
    if repo.head is None:
        return []
    file = os.path.join(
        repo.location.cache_dir, f"recent-commits-{_RECENT_COMMITS}-{WIDEST_COMMIT}"
    )
    stored_state, kept = last_stored(file)
    known: dict[str, tuple[str, ...]] = kept or {}
    # A shallow clone can be deepened under the same HEAD.
    state = f"{repo.head} {os.path.getmtime(_shallow_file(repo)) if is_shallow(repo) else ''}"
    if stored_state != state:
        ids = latest_commit_ids(repo, _RECENT_COMMITS)
        for commit in read_commits(repo, [oid for oid in ids if oid not in known]):
            if len(commit.paths) <= WIDEST_COMMIT:
                # Interned, so that one copy of each path is stored.
                known[commit.id] = tuple(map(sys.intern, commit.paths))
        known = {oid: known.get(oid, ()) for oid in ids}
        store(file, state, known)
    return [paths for paths in known.values() if paths]


def reflog(repo: Repository, ref: str, *options: str) -> list[ReflogEntry]:
    """Each move of a ref, newest first. Empty if there is no such ref."""
    walk = ("log", "--walk-reflogs", "-z", "--no-show-signature", "--date=unix")
    output = repo.run(*walk, "--format=%H %gd %gs", *options, ref, "--", ok=(0, 128))
    entries = []
    for line in split_fields(output):
        commit, selector, reason = line.split(" ", 2)
        _, _, time = selector.removesuffix("}").rpartition("{")  # As in `HEAD@{1700000000}`.
        entries.append(ReflogEntry(commit, int(time), reason))
    return entries


def _shallow_file(repo: Repository) -> str:
    return os.path.join(repo.location.common_dir, "shallow")


def _lines(commits: Sequence[str]) -> bytes:
    return "".join(f"{commit}\n" for commit in commits).encode()
