"""What commits said that they did, and to which files."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from repotector.base.text import decode, decode_path
from repotector.git.repository import Repository


def latest_commit_ids(repo: Repository, limit: int) -> list[str]:
    """Without merges, and without a commit that has no parent here: it would list every file."""
    if repo.head is None:
        return []
    options = ("--no-merges", "--min-parents=1", f"--max-count={limit}")
    return repo.run("rev-list", *options, repo.head, "--").decode().split()


def described(repo: Repository, ids: Sequence[str]) -> Iterator[tuple[str, int, str, list[str]]]:
    """The id, time, subject and changed paths of each commit."""
    options = ("--stdin", "--always", "-r", "-z", "--no-renames", "--name-only")
    stdin = "".join(f"{each}\n" for each in ids).encode()
    output = repo.run("diff-tree", *options, "--format=%x00%x00%H %ct %s", stdin=stdin)
    for entry in filter(None, output.split(b"\0\0")):
        header, _, names = entry.strip(b"\0").partition(b"\0")
        oid, time, subject = decode(header).split(" ", 2)
        paths = decode_path(names.removeprefix(b"\n")).split("\0") if names else []
        yield oid, int(time), subject, paths
