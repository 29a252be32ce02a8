"""Enters each landing in the register once, even if its lander is killed.

The entry is put on disk before the branch moves, and goes to the register once the branch is seen
to hold its commit.
"""

from __future__ import annotations

import json
import os
import time
from contextlib import suppress
from glob import escape, glob

from repotector.base.errors import RepotectorError
from repotector.base.files import read_optional, remove_quietly, write_atomic
from repotector.base.text import some
from repotector.git.history import is_ancestor
from repotector.operations.land.report import LandReport
from repotector.register.events import LAND
from repotector.workspace.register_access import despite_outage, record_event
from repotector.workspace.workspace import Workspace

_FORMAT_VERSION = 1
# A push may still arrive after its lander was killed, so its entry is kept for this long.
_KEPT_SECONDS = 600
_MOST_COMPARED = 50


def announce(workspace: Workspace, report: LandReport) -> None:
    """Notes a landing that is about to happen."""
    entry = {
        "version": _FORMAT_VERSION,
        "summary": f"{some([each.branch for each in report.branches], 8)} on {report.target}",
        "target": report.target,
        "before": report.before,
        "after": report.after,
        "branches": [each.data() for each in report.branches],
        "checks": [{"name": each.check.name, "verdict": each.verdict} for each in report.checks],
        "undo": report.undo,
    }
    write_atomic(_file(workspace, report.after), json.dumps(entry).encode())


def withdraw(workspace: Workspace, report: LandReport) -> None:
    remove_quietly(_file(workspace, report.after))


def record_landings(workspace: Workspace, target: str, tip: str) -> str:
    """Records the noted landings that `tip` holds. Gives a warning if the register is down."""
    try:
        for file in sorted(glob(_file(workspace, "*", escaped=True)), key=os.path.getmtime):
            if _is_settled(workspace, file, target, tip):
                remove_quietly(file)
    except (RepotectorError, OSError):
        return "the register could not be written; the next `land` records this landing"
    return ""


def _is_settled(workspace: Workspace, file: str, target: str, tip: str) -> bool:
    """Whether the note has done its job. A damaged one has none left to do."""
    with suppress(ValueError, KeyError, TypeError):
        entry = json.loads(read_optional(file) or b"")
        if entry["version"] != _FORMAT_VERSION or entry["target"] != target:
            return False
        if not (str.isalnum(entry["after"]) and is_ancestor(workspace.repo, entry["after"], tip)):
            return time.time() - os.path.getmtime(file) > _KEPT_SECONDS
        latest = despite_outage(
            workspace, lambda: workspace.register.events.latest(_MOST_COMPARED, LAND)
        )
        is_recorded = any(event.data.get("after") == entry["after"] for event in latest)
        if not (is_recorded or record_event(workspace, LAND, entry)):
            raise RepotectorError("the register could not be written")
    return True


def _file(workspace: Workspace, commit: str, *, escaped: bool = False) -> str:
    folder = os.path.join(workspace.location.state_dir, "landing")
    return os.path.join(escape(folder) if escaped else folder, f"entry-{commit}.json")
