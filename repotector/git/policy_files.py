"""Finds the intent and the baseline for a checkout that does not have them on disk."""

from __future__ import annotations

import os

from repotector.base.files import OWN_FOLDER, read_inside
from repotector.git.location import Location

OWN_FOLDER_PATTERN = f"/{OWN_FOLDER}/"


def read_policy_file(location: Location, path: str) -> bytes | None:
    """From disk, from what a sparse checkout leaves out, or from the clone's local set-up."""
    source = read_inside(location.root, path)
    if source is None:
        source = read_left_out(location, path)
    if source is None and (home := local_home(location)):
        source = read_inside(home, path)
    return source


def may_be_sparse(location: Location) -> bool:
    return os.path.exists(os.path.join(location.git_dir, "info", "sparse-checkout"))


def read_left_out(location: Location, path: str) -> bytes | None:
    """The content of a file that git tracks, and that a sparse checkout keeps off the disk."""
    if not may_be_sparse(location):
        return None
    from repotector.git.process import GitProcess, base_environment

    def git(*arguments: str) -> bytes:
        return GitProcess(location.root, arguments, base_environment()).finish()

    is_left_out = git("ls-files", "-t", "--", f":(literal){path}").startswith(b"S ")
    return git("cat-file", "blob", f":0:{path}") if is_left_out else None


def local_home(location: Location) -> str | None:
    """For a linked worktree, the main checkout, if that hides a set-up from git."""
    home, name = os.path.split(location.common_dir)
    if location.git_dir == location.common_dir or name != ".git":
        return None
    from repotector.git.excludes import excluded

    return home if OWN_FOLDER_PATTERN in excluded(location) else None
