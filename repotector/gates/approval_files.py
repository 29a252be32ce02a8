"""Where approvals are kept.

Agent hooks look here before an edit, so this starts no process and imports next to nothing.
"""

from __future__ import annotations

import os
from hashlib import sha256

from repotector.base.text import encode_path
from repotector.git.location import Location, checked_out_branch

FORMAT_VERSION = 2


def content_file(location: Location, path: str, content: str) -> str:
    """The record of one approved content of the path."""
    return os.path.join(_folder(location), f"{_digest(path)}-{_digest(content)}")


def content_files(location: Location, path: str) -> list[str]:
    """The records of all approved contents of the path."""
    folder, prefix = _folder(location), f"{_digest(path)}-"
    names = os.listdir(folder) if os.path.isdir(folder) else []
    return [os.path.join(folder, name) for name in names if name.startswith(prefix)]


def advance_file(location: Location, path: str) -> str:
    """The record that approves the path's next change on the current branch."""
    return os.path.join(_folder(location), _digest(f"{branch_label(location)}\0{path}"))


def branch_label(location: Location) -> str:
    """The branch's name, or a label for a detached worktree.

    The label holds a space, so that it cannot be taken for a branch.
    """
    return checked_out_branch(location) or f"detached {os.path.basename(location.git_dir)}"


def approvals_stamp(location: Location) -> int:
    """A number that changes whenever an approval is given or removed."""
    folder = _folder(location)
    return os.stat(folder).st_mtime_ns if os.path.isdir(folder) else 0


def _folder(location: Location) -> str:
    return os.path.join(location.state_dir, "approvals")


def _digest(text: str) -> str:
    return sha256(encode_path(text)).hexdigest()[:32]
