"""A person's approval to change a protected path. It holds on one branch of one clone.

Agent hooks ask before each edit, so this starts no process and imports next to nothing.
"""

from __future__ import annotations

import os

from repotector.base.files import write_atomic
from repotector.base.text import encode_path
from repotector.git.location import Location, checked_out_branch

FORMAT_VERSION = 1


def is_approved(location: Location, path: str) -> bool:
    """Whether a person approved it. The file's name says so; its content is only a record."""
    return os.path.isfile(_file(location, path))


def approve(location: Location, path: str, why: str) -> None:
    """Records that a person lets this path change on the current branch."""
    import json

    record = {"version": FORMAT_VERSION, "branch": _branch(location), "path": path, "why": why}
    write_atomic(_file(location, path), json.dumps(record).encode() + b"\n")


def _branch(location: Location) -> str:
    """No branch's name holds a space, so a detached worktree cannot be taken for one."""
    return checked_out_branch(location) or f"detached {os.path.basename(location.git_dir)}"


def _file(location: Location, path: str) -> str:
    from hashlib import sha256

    name = sha256(encode_path(f"{_branch(location)}\0{path}")).hexdigest()[:32]
    return os.path.join(location.state_dir, "approvals", name)
