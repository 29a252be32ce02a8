"""Makes the commits of a landing, and brings them from the private objects into the clone."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from repotector.base.text import decode, decode_path, encode_path
from repotector.git.process import with_settings
from repotector.git.repository import Repository

SQUASHED = "Squashed-commit"
"""The trailer by which a squash names the tip that it stands for, in every clone."""

_NOBODY = {"user.name": "Repotector", "user.email": "repotector@localhost"}
_MOST_SQUASHES = 500


class Authored(NamedTuple):
    """Who wrote a commit, and its message."""

    name: str
    email: str
    message: str


def authored_between(repo: Repository, known: Sequence[str], tip: str) -> list[Authored]:
    """The commits of `tip` that `known` lack, oldest first and without merges."""
    layout = ("--no-commit-header", "--encoding=UTF-8", "--format=%an%x00%ae%x00%B%x00")
    walk = ("--reverse", "--no-merges", tip, "--not", *known, "--")
    fields = decode(repo.run("rev-list", *layout, *walk)).split("\0")[:-1]
    rows = zip(fields[::3], fields[1::3], fields[2::3], strict=True)
    return [Authored(name.strip(), email, message.strip()) for name, email, message in rows]


def squashed_points(repo: Repository, branch: str, tip: str) -> list[str]:
    """The last commits of `tip` that a squash of ours has brought to `branch`."""
    layout = ("--no-commit-header", f"--format=%(trailers:key={SQUASHED},valueonly)")
    walk = (f"--grep=^{SQUASHED}: ", f"--max-count={_MOST_SQUASHES}", branch, f"^{tip}", "--")
    named = decode_path(repo.run("rev-list", *layout, *walk)).split()
    ids = (each for each in named if len(each) == len(tip) and each.isalnum())
    present = [each for each in ids if repo.has_commit(each)]
    if not present:
        return []
    return repo.run("merge-base", "--all", tip, *present, ok=(0, 1)).decode().split()


def write_commit(
    repo: Repository, tree: str, parents: Sequence[str], message: str, author: Authored | None
) -> str:
    """A commit by the user, which is signed if theirs are."""
    environment = repo.environment
    if not repo.run("var", "GIT_COMMITTER_IDENT", ok=(0, 128)):
        environment = with_settings(environment, _NOBODY)
    if author and author.name:
        environment = environment | {
            "GIT_AUTHOR_NAME": author.name,
            "GIT_AUTHOR_EMAIL": author.email,
        }
    options = [word for parent in parents for word in ("-p", parent)]
    options += ["-S"] if repo.is_on("commit.gpgsign") else []
    writing = repo.start("commit-tree", *options, tree, environment=environment)
    return writing.finish(encode_path(message)).decode().strip()


def bring_in(private: Repository, repo: Repository, commit: str, known: Sequence[str]) -> None:
    """Writes to the clone, durably, what `commit` needs beyond the `known` commits."""
    wanted = "".join([f"{commit}\n", *(f"^{each}\n" for each in known)]).encode()
    pack = private.run("pack-objects", "--revs", "--local", "--stdout", "-q", stdin=wanted)
    durable = with_settings(repo.environment, {"core.fsync": "loose-object"})
    repo.start("unpack-objects", "-q", environment=durable).finish(pack)
    # No ref may come to name a commit that lacks an object.
    repo.run("rev-list", "--objects", "--quiet", "--stdin", stdin=wanted)
