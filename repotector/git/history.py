"""Questions about commits and branches."""

from __future__ import annotations

import os

from repotector.base.files import read_optional
from repotector.base.text import decode
from repotector.git.repository import Repository


def current_branch(repo: Repository) -> str | None:
    """None on a detached HEAD."""
    ref = decode(repo.run("symbolic-ref", "--quiet", "HEAD", ok=(0, 1))).strip()
    return ref.removeprefix("refs/heads/") or None


def merge_heads(repo: Repository) -> list[str]:
    """The other parents of a merge in progress."""
    return decode(read_optional(os.path.join(repo.location.git_dir, "MERGE_HEAD")) or b"").split()


def merge_base(repo: Repository, one: str, other: str) -> str | None:
    return repo.run("merge-base", one, other, ok=(0, 1)).decode().strip() or None


def is_shallow(repo: Repository) -> bool:
    return os.path.exists(os.path.join(repo.location.common_dir, "shallow"))


def last_commit_touching(repo: Repository, head: str, path: str) -> str | None:
    return repo.run("rev-list", "-1", head, "--", f":(literal){path}").decode().strip() or None
