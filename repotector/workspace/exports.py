"""Writes an export to a file that the user named, without overwriting a source file by mistake."""

from __future__ import annotations

import os

from repotector.base.errors import RepotectorError
from repotector.base.files import write_atomic
from repotector.base.text import show_path
from repotector.workspace.workspace import Workspace

_SIGNED_WITHIN = 400


def write_export(workspace: Workspace, given: str, content: bytes, signature: str) -> None:
    """Write `content` to the file `given`.

    An existing file is replaced only if it is empty or is an earlier export, which has `signature`
    near its start.
    """
    file = os.path.join(workspace.folder, given)
    if os.path.lexists(file) and not _is_replaceable(file, signature):
        raise RepotectorError(
            f"{show_path(given)} exists, and is no earlier export",
            "remove it, or name another file",
        )
    write_atomic(file, content)


def _is_replaceable(file: str, signature: str) -> bool:
    if os.path.islink(file) or not os.path.isfile(file):
        return False
    with open(file, "rb") as stream:
        start = stream.read(_SIGNED_WITHIN)
    return not start or signature.encode() in start
