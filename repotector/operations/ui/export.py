"""A copy of every panel that can leave this machine: no secret, address or local path."""

from __future__ import annotations

import os
import re
import time
from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

from repotector.base.text import show_path
from repotector.git.checkouts import checkouts
from repotector.operations.ui.impact import every_impact
from repotector.operations.ui.panels import PANELS, answer, each_text
from repotector.visits.briefing import iso_time
from repotector.workspace.exports import write_export
from repotector.workspace.workspace import Workspace

_ABSOLUTE = r"""(?:file://|(?<![\w./\\~*\]}-]))(/[\w.-]+|[A-Za-z]:(?=\\))([/\\][^\s"'`:,;()<>]*)"""
_HOMES = ("/home", "/Users")
# Whose git identity and which machine a visit had.
_PERSONAL = ("user", "host")
# An image's `logo@2x.png` is no address.
_EMAIL = r"(?<![\w.+-])[\w.+-]++@(?!\d+x\.)[\w-]++(\.[A-Za-z][\w-]*+)++"


class Exported(NamedTuple):
    file: str
    size: int

    def text(self) -> str:
        return f"Wrote {show_path(self.file)} ({self.size / 1024:,.0f} KiB), a read-only copy."

    def data(self) -> dict[str, Any]:
        return {"file": self.file, "bytes": self.size}


def export(workspace: Workspace, file: str, render: Callable[[dict[str, Any]], str]) -> Exported:
    """Writes the page that `render` makes of the panels."""
    wanted = {**PANELS, "all": every_impact}
    panels = {name: answer(workspace, panel) for name, panel in wanted.items()}
    roots = sorted(
        (each.location.root for each in checkouts(workspace.repo)), key=len, reverse=True
    )
    portable = each_text(panels, cache(lambda text: _portable(text, roots)), _PERSONAL)
    page = render({"at": iso_time(int(time.time() * 1000)), "panels": portable}).encode()
    write_export(workspace, file, page, 'name="generator" content="Repotector"')
    return Exported(file, len(page))


def _portable(text: str, roots: list[str]) -> str:
    text = _without_local_paths(text, roots)
    return re.sub(_EMAIL, "[e-mail]", text) if "@" in text else text


def _without_local_paths(text: str, roots: list[str]) -> str:
    """A path in a worktree becomes relative. Of any other, the last name is left."""
    for root in (each for each in roots if each in text):
        text = re.sub(rf"(?<![\w.-]){re.escape(root)}[/\\]", "", text)
        text = re.sub(rf"(?<![\w.-]){re.escape(root)}(?![\w-])", "…", text)
    return re.sub(_ABSOLUTE, _last_name, text)


def _last_name(found: re.Match[str]) -> str:
    """`/api/orders` is a route, and stays."""
    top, names = found[1], re.split(r"[/\\]", found[2])[1:]
    if top.endswith(":") or top in _HOMES or os.path.isdir(top):
        return f"…/{names[-1] if len(names) > 1 else ''}"
    return found[0]
