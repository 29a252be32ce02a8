"""Finds the intent and the baseline for a checkout that does not have them on disk."""

from __future__ import annotations

from repotector.base.errors import RepotectorError
from repotector.base.files import OWN_FOLDER, read_inside
from repotector.base.text import show_path
from repotector.git.location import Location

OWN_FOLDER_PATTERN = f"/{OWN_FOLDER}/"


def read_policy_file(location: Location, path: str) -> bytes | None:
    """The content of a policy file, or None.

    It is looked for on disk, then among the files that a sparse checkout leaves out, then in the
    clone's local set-up.
    """
    try:
        source = read_inside(location.root, path)
    except (IsADirectoryError, PermissionError) as error:
        hint = "make it a file that you can read"
        raise RepotectorError(f"{show_path(path)} cannot be read: {error.strerror}", hint) from None
    if source is None:
        source = read_left_out(location, path)
    if source is None and (home := local_home(location)):
        source = read_inside(home, path)
    return source


def read_left_out(location: Location, path: str) -> bytes | None:
    """The content of a file that git tracks, and that a sparse checkout keeps off the disk."""
    if not location.may_be_sparse:
        return None
    from repotector.git.process import GitError, run_in

    listed = run_in(location.root, "ls-files", "-t", "--", f":(literal){path}")
    if not listed.startswith(b"S "):
        return None
    try:
        return run_in(location.root, "cat-file", "blob", f":0:{path}")
    except GitError:
        folder = show_path(path.partition("/")[0])
        raise GitError(
            f"{show_path(path)} is outside this sparse checkout, and was never fetched",
            f"run `git sparse-checkout add {folder}`",
        ) from None


def local_home(location: Location) -> str | None:
    """The main checkout, if this is a linked worktree and a local set-up is kept there."""
    if location.git_dir == location.common_dir:
        return None
    from repotector.git.excludes import excluded

    return location.main_root if OWN_FOLDER_PATTERN in excluded(location) else None
