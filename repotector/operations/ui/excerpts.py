"""The lines that a link points to, from whichever worktree or branch has the file."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import closing
from itertools import islice
from typing import Any

from repotector.base.secrets.redaction import redact_file
from repotector.base.text import decode, shorten
from repotector.git.checkouts import checkouts
from repotector.git.snapshot import Snapshot, read_file
from repotector.git.worktree import worktree_snapshot
from repotector.workspace.workspace import Workspace

_MOST_PLACES = 5
_LINES_BEFORE, _LINES_SHOWN, _LONGEST_LINE = 3, 8, 200


def excerpts(workspace: Workspace, path: str, line: str, branch: str) -> dict[str, Any]:
    """The file on `branch` if that has it, or else here, or else in the other worktrees.

    Only what git sees is read, so no ignored file is.
    """
    wanted = int(line) if line.isdecimal() and len(line) < 10 else 0
    is_path = "\n" not in path and "\0" not in path and not {"", ".", ".."} & set(path.split("/"))
    places = islice(_places(workspace, path, branch), _MOST_PLACES if is_path else 0)
    return {"places": [{**place, "lines": _around(path, data, wanted)} for place, data in places]}


def _places(workspace: Workspace, path: str, branch: str) -> Iterator[tuple[dict[str, Any], bytes]]:
    repo = workspace.repo
    everywhere = checkouts(repo)
    named = [each for each in everywhere if branch and each.branch == branch]
    has_no_worktree = bool(branch) and branch.isprintable() and not named
    tip = repo.find_commit(f"refs/heads/{branch}") if has_no_worktree else None
    if tip and (data := read_file(repo, Snapshot(tip), path)) is not None:
        yield {"branch": branch, "folder": None, "isHere": False}, data
        return
    for checkout in sorted(everywhere, key=lambda c: (c not in named, c.location != repo.location)):
        root, is_here = checkout.location.root, checkout.location == repo.location
        if not os.path.isfile(os.path.join(root, path)):
            continue
        with closing(checkout.open(repo)) as there:
            data = read_file(there, worktree_snapshot(there), path)
        if data is not None:
            folder = os.path.basename(root)
            yield {"branch": checkout.branch, "folder": folder, "isHere": is_here}, data
            if is_here or checkout in named:
                return


def _around(path: str, data: bytes, line: int) -> list[tuple[int, str]]:
    text = decode(data)
    if "\0" in text or not text:
        return []
    lines = redact_file(path, text).removesuffix("\n").split("\n")
    first = max(0, line - 1 - _LINES_BEFORE)
    shown = enumerate(lines[first : first + _LINES_SHOWN], first + 1)
    return [(number, shorten(each.rstrip(), _LONGEST_LINE)) for number, each in shown]
