"""The commits that touched a file, and what it held in them."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress

from repotector.base.packing import last_stored, store
from repotector.git.history import commit_ids, is_ancestor, read_commits
from repotector.git.process import GitError
from repotector.git.repository import Repository, TooLargeError, literal_pathspecs
from repotector.git.snapshot import (
    RAW_DIFF,
    Entry,
    Snapshot,
    entries_in,
    parse_raw_diff,
    with_parent_folders,
)

_MOST_VERSIONS = 200


def last_commit_touching(repo: Repository, head: str, path: str) -> str | None:
    return next(iter(commit_ids(repo, "-1", head, paths=[path])), None)


def first_commit_with(repo: Repository, head: str, path: str, text: str = "") -> str | None:
    """The commit that brought in the file, or this text in it."""
    search = (f"-S{text}", "--no-textconv") if text else ()
    plain = ("--format=%H", "--no-patch", "--no-show-signature", "--no-follow")
    commits = repo.run("log", *plain, *search, head, "--", f":(literal){path}").split()
    return commits[-1].decode() if commits else None


def past_versions(repo: Repository, path: str, tip: str | None = None) -> Iterator[bytes | None]:
    """What was committed at a path up to `tip` or HEAD, newest first. None where it was absent."""
    tip = tip or repo.head
    if tip is None:
        return
    # A clone without old trees cannot walk them, and then shows no past.
    with suppress(GitError):
        for commit in commit_ids(repo, f"-{_MOST_VERSIONS}", tip, paths=[path]):
            with suppress(TooLargeError):
                yield repo.read_blob(f"{commit}:{path}")


def replaced_between(
    repo: Repository, base: str, head: str, limit: int
) -> tuple[dict[str, Entry], dict[str, Entry]]:
    """What the latest `limit` commits after `base` did away with.

    First the files that they deleted, as they last were; then those that they edited, as they were
    before the first edit.
    """
    walk = ("rev-list", "--first-parent", "--parents", "--reverse", f"-{limit}", head, f"^{base}")
    pairs = b"".join(b" ".join(row.split()[:2]) + b"\n" for row in repo.run(*walk).splitlines())
    listing = ("diff-tree", "--stdin", "--no-commit-id", "-r", "--diff-filter=DM", *RAW_DIFF)
    deleted: dict[str, Entry] = {}
    edited: dict[str, Entry] = {}
    for _, path, (old, new) in parse_raw_diff(repo.run(*listing, stdin=pairs)):
        if old and new:
            edited.setdefault(path, old)
        elif old:
            deleted[path] = old
    return deleted, edited


def inherited_paths(repo: Repository, other: str, paths: Sequence[str]) -> set[str]:
    """Those of `paths` that were there when HEAD and `other` parted."""
    fork = repo.run("merge-base", "--end-of-options", "HEAD", other, ok=(0, 1, 128))
    return set(entries_in(repo, Snapshot(fork.decode().strip() or None), paths))


def last_commits(repo: Repository, paths: Sequence[str], *options: str) -> dict[str, str]:
    """The commit that last touched each of these files and folders, where history shows one."""
    try:
        return _last_commits(repo, repo.head, paths, options) if paths and repo.head else {}
    except GitError:
        if repo.is_partial:
            return {}
        raise


def _last_commits(
    repo: Repository, head: str, paths: Sequence[str], options: Sequence[str]
) -> dict[str, str]:
    file = os.path.join(repo.location.cache_dir, "records", f"last{''.join(options)}")
    earlier, kept = last_stored(file)
    known: dict[str, str] = kept or {}
    if earlier != head and known:
        # Walking all history again at each commit would cost seconds in an old repository.
        if is_ancestor(repo, earlier, head):
            known |= _last_touches(repo, f"{earlier}..{head}", list(known), options)
        else:
            known = {}
    wanted = [path for path in paths if path not in known]
    if wanted or earlier != head:
        known |= dict.fromkeys(wanted, "") | _last_touches(repo, head, wanted, options)
        store(file, head, known)
    return {path: known[path] for path in paths if known[path]}


def _last_touches(
    repo: Repository, span: str, paths: Sequence[str], options: Sequence[str]
) -> dict[str, str]:
    ids = commit_ids(repo, "--no-merges", span, paths=paths) if paths else []
    wanted = set(paths)
    touches: dict[str, str] = {}
    for commit in read_commits(repo, ids, *options, "--", *literal_pathspecs(paths)):
        for path in commit.paths:
            for place in wanted.intersection(with_parent_folders(path)):
                touches.setdefault(place, commit.id)
    return touches
