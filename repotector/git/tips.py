"""Where the branches stand."""

from __future__ import annotations

from repotector.git.repository import Repository


def branch_tips(repo: Repository) -> bytes:
    """It differs whenever a local or remote branch has moved."""
    return repo.run("for-each-ref", "--format=%(objectname)", "refs/heads", "refs/remotes")
