"""What the latest commits said that they did, and to which files."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator, Sequence

from repotector.base.files import write_cache
from repotector.base.packing import pack, read_packed
from repotector.base.text import decode, decode_path
from repotector.git.repository import Repository

DEPTH = 1000
# A wider commit is a rename, a reformat or an import, and says nothing of any one file.
WIDEST = 30


def recent_commits(repo: Repository) -> list[tuple[str, ...]]:
    """The paths of each of the last DEPTH commits, newest first, without merges and wide ones."""
    if repo.head is None:
        return []
    file = os.path.join(repo.location.cache_dir, f"recent-commits-{DEPTH}-{WIDEST}")
    kept: tuple[str, dict[str, tuple[str, ...]]] = read_packed(file) or ("", {})
    head, known = kept
    # A shallow clone can be deepened under the same HEAD.
    shallow = os.path.join(repo.location.common_dir, "shallow")
    state = f"{repo.head} {os.path.getmtime(shallow) if os.path.exists(shallow) else ''}"
    if head != state:
        commits = latest_commit_ids(repo, DEPTH)
        for oid, _, _, paths in described(repo, [each for each in commits if each not in known]):
            # Interned, so that one copy of each path is stored.
            known[oid] = tuple(map(sys.intern, paths)) if len(paths) <= WIDEST else ()
        known = {commit: known.get(commit, ()) for commit in commits}
        write_cache(file, pack((state, known)))
    return [paths for paths in known.values() if paths]


def latest_commit_ids(repo: Repository, limit: int, *, roots: bool = True) -> list[str]:
    """Without merges. A root has no parent here, and so lists every file."""
    if repo.head is None:
        return []
    options = ("--no-merges", f"--min-parents={0 if roots else 1}", f"--max-count={limit}")
    return repo.run("rev-list", *options, repo.head, "--").decode().split()


def described(repo: Repository, ids: Sequence[str]) -> Iterator[tuple[str, int, str, list[str]]]:
    """The id, time, subject and changed paths of each commit."""
    options = ("--stdin", "--always", "--root", "-r", "-z", "--no-renames", "--name-only")
    stdin = "".join(f"{each}\n" for each in ids).encode()
    output = repo.run("diff-tree", *options, "--format=%x00%x00%H %ct %s", stdin=stdin)
    for entry in filter(None, output.split(b"\0\0")):
        header, _, names = entry.strip(b"\0").partition(b"\0")
        oid, time, subject = decode(header).split(" ", 2)
        paths = decode_path(names.removeprefix(b"\n")).split("\0") if names else []
        yield oid, int(time), subject, paths
