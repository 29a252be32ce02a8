"""Where git looks for this worktree's hooks."""

from __future__ import annotations

import os

from repotector.base.text import decode_path
from repotector.git.process import GitProcess
from repotector.git.repository import Repository


def hook_folder(repo: Repository) -> str:
    """With `core.hooksPath` and links followed. It need not exist."""
    return os.path.realpath(os.path.join(repo.root, _ask(repo, "rev-parse", "--git-path", "hooks")))


def is_chosen_here(repo: Repository) -> bool:
    """Whether this clone's own settings name the folder, and not those of the whole machine."""
    scope = _ask(repo, "config", "--show-scope", "--get", "core.hooksPath").partition("\t")[0]
    return scope in ("local", "worktree")


def _ask(repo: Repository, *arguments: str) -> str:
    # Our other calls override the very setting that is asked about.
    process = GitProcess(repo.root, arguments, repo.environment, guarded=False)
    return decode_path(process.finish(ok=(0, 1))).removesuffix("\n")
