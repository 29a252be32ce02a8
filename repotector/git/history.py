"""Questions about commits and branches."""

from __future__ import annotations

import os

from repotector.base.files import read_optional
from repotector.base.text import decode
from repotector.git.repository import Repository
from repotector.git.snapshot import RAW_DIFF, Entry, parse_raw_diff


def current_branch(repo: Repository) -> str | None:
    """None on a detached HEAD."""
    ref = decode(repo.run("symbolic-ref", "--quiet", "HEAD", ok=(0, 1))).strip()
    return ref.removeprefix("refs/heads/") or None


def merge_heads(repo: Repository) -> list[str]:
    """The other parents of a merge in progress."""
    written = read_optional(os.path.join(repo.location.git_dir, "MERGE_HEAD"))
    if written is not None:
        return decode(written).split()
    # Git runs pre-merge-commit before it writes that file, and names the heads in these variables.
    named = (name.removeprefix("GITHEAD_") for name in os.environ if name.startswith("GITHEAD_"))
    return [commit for name in sorted(named) if (commit := repo.find_commit(name))]


def squashed_head(repo: Repository) -> str | None:
    """The tip that `git merge --squash` has brought in, until that is committed."""
    written = read_optional(os.path.join(repo.location.git_dir, "SQUASH_MSG")) or b""
    named = (line.split()[1:2] for line in decode(written).split("\n") if line[:7] == "commit ")
    return next((repo.find_commit(words[0]) for words in named if words), None)


def merge_base(repo: Repository, one: str, other: str) -> str | None:
    return repo.run("merge-base", one, other, ok=(0, 1)).decode().strip() or None


def is_shallow(repo: Repository) -> bool:
    return os.path.exists(os.path.join(repo.location.common_dir, "shallow"))


def last_commit_touching(repo: Repository, head: str, path: str) -> str | None:
    return repo.run("rev-list", "-1", head, "--", f":(literal){path}").decode().strip() or None


def is_cut_off(repo: Repository, commit: str) -> bool:
    """Whether a shallow clone's history ends here, so that it seems to have added every file."""
    ends = read_optional(os.path.join(repo.location.common_dir, "shallow")) or b""
    return commit.encode() in ends.split()


def first_commit_with(repo: Repository, head: str, path: str, text: str = "") -> str | None:
    """The commit that brought in the file, or this text in it."""
    search = (f"-S{text}", "--no-textconv") if text else ()
    plain = ("--format=%H", "--no-patch", "--no-show-signature", "--no-follow")
    commits = repo.run("log", *plain, *search, head, "--", f":(literal){path}").split()
    return commits[-1].decode() if commits else None


def deleted_between(repo: Repository, base: str, head: str, limit: int) -> dict[str, Entry]:
    """The files that the latest `limit` commits after `base` deleted, as they last were."""
    walk = ("rev-list", "--first-parent", "--parents", "--reverse", f"-{limit}", head, f"^{base}")
    pairs = b"".join(b" ".join(row.split()[:2]) + b"\n" for row in repo.run(*walk).splitlines())
    deletions = ("diff-tree", "--stdin", "--no-commit-id", "-r", "--diff-filter=D", *RAW_DIFF)
    rows = parse_raw_diff(repo.run(*deletions, stdin=pairs))
    return {path: change.old for _, path, change in rows if change.old}
