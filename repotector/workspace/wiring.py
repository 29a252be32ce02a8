"""Helpers for the operations that install Repotector's hooks and instructions in a repository."""

from __future__ import annotations

import os
import shutil
from collections.abc import Sequence
from typing import Any

from repotector.base.files import OWN_FOLDER
from repotector.base.text import show_path
from repotector.install.plan import Edit, Plan, Skip
from repotector.install.record import SetupRecord
from repotector.install.wiring import all_parts, present_parts
from repotector.workspace.records import open_records
from repotector.workspace.workspace import Workspace

NOT_ON_PATH = "`repotector` is not on the PATH, so agents and git hooks cannot start it"


def new_plan(workspace: Workspace) -> Plan:
    return Plan(workspace.repo, SetupRecord.load(workspace.repo.location))


def wants_read_hooks(workspace: Workspace) -> bool:
    """Whether agents' reads should be hooked, which is only while a decision record asks for it."""
    has_records = os.path.isdir(os.path.join(workspace.repo.root, OWN_FOLDER))
    return has_records and open_records(workspace).gates_reads


def update_wiring(workspace: Workspace) -> list[Edit]:
    """Update the instruction blocks and hooks that are already installed, without adding any."""
    plan = new_plan(workspace)
    plan.add(present_parts(plan, all_parts(reads=wants_read_hooks(workspace))))
    plan.keep_private()
    if plan.edits:
        plan.apply()
        workspace.forget_files()
    return plan.edits


def path_warnings() -> list[str]:
    return [] if shutil.which("repotector") else [NOT_ON_PATH]


def edit_lines(edits: Sequence[Edit], *, dry_run: bool = False) -> list[str]:
    verbs = (f"would {edit.action}" if dry_run else f"{edit.action}d" for edit in edits)
    return [f"  {verb} {show_path(edit.path)}" for verb, edit in zip(verbs, edits, strict=True)]


def edit_data(edits: Sequence[Edit], skips: Sequence[Skip]) -> dict[str, Any]:
    return {"changes": [e.data() for e in edits], "skipped": [skip._asdict() for skip in skips]}
