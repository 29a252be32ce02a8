"""Has git run the gates before each commit and merge."""

from __future__ import annotations

import os
import stat
import sys
from collections.abc import Iterator
from typing import Any, NamedTuple

from repotector.base.text import show_path
from repotector.git.paths import committable
from repotector.install.clients import CLAUDE
from repotector.install.displaced import displace, is_displaced, restore, twin_of
from repotector.install.git_hooks import GitHooks, Site
from repotector.install.hook_scripts import Script
from repotector.install.plan import Edit, Plan, Skip
from repotector.workspace.wiring import (
    edit_data,
    edit_lines,
    new_plan,
    path_warnings,
    wants_read_hooks,
)
from repotector.workspace.workspace import Workspace


class HooksInstalled(NamedTuple):
    edits: list[Edit]
    skips: list[Skip]
    problems: list[str]
    notes: list[str]

    @property
    def exit_status(self) -> int:
        return 1 if self.problems else 0

    def text(self) -> str:
        verdict = "Not every commit is gated" if self.problems else "Commits and merges are gated"
        lines = [f"{verdict}:", *(edit_lines(self.edits) or ["  nothing changed"])]
        lines += (f"  {note}" for note in self.notes)
        lines += (skip.text() for skip in self.skips)
        lines += (f"warning: {warning}" for warning in self.problems + path_warnings())
        return "\n".join(lines)

    def data(self) -> dict[str, Any]:
        changes = edit_data(self.edits, self.skips)
        return {"installed": not self.problems, **changes, "problems": self.problems}


def install_hooks(workspace: Workspace) -> HooksInstalled:
    workspace.require_set_up()
    plan = new_plan(workspace)
    hooks = GitHooks(workspace.repo, local=plan.record.local)
    if not hooks.is_ours_to_write:
        reason = "git takes its hooks from there, and that is no folder of this repository's own"
        skip = Skip(hooks.folder, reason, Script("").snippet)
        return HooksInstalled([], [skip], ["no hook was installed"], [])
    moved = [site.script for site in hooks.sites() if _can_displace(plan, hooks, site)]
    try:
        for file in moved:
            _displace_if_allowed(file)
        _add_gates(plan, hooks, reads=wants_read_hooks(workspace))
    finally:
        # A hook whose stand-in was not written must go on running.
        restore(moved)
    _make_executable(plan, hooks)
    problems = [problem for problem, _ in hook_problems(plan, hooks)]
    twins = map(twin_of, filter(is_displaced, moved))
    notes = [f"your own hook still runs, from {show_path(twin)}" for twin in twins]
    return HooksInstalled(plan.shown_edits, plan.skips, problems, notes)


def hook_problems(plan: Plan, hooks: GitHooks) -> Iterator[tuple[str, str]]:
    """For each event at which git would not reach our gate: why, and the fix."""
    for site in hooks.sites():
        if site.part and (site.must_displace or not plan.holds(site.part)):
            yield f"the {site.event} hook does not run the gates", "run `repotector hooks`"
        elif not all(os.access(file, os.X_OK) for file in (site.file, site.script) if file):
            command = f"`{site.start or 'repotector hooks'}`"
            yield f"git has no {site.event} hook to run here: {command} makes it", f"run {command}"


def _displace_if_allowed(file: str) -> None:
    try:
        displace(file)
    except OSError:
        # Windows lets few users make the links. They get the lines to paste.
        if sys.platform != "win32":
            raise


def _make_executable(plan: Plan, hooks: GitHooks) -> None:
    for site in hooks.sites():
        is_ours = site.script and site.part and not site.must_displace and plan.holds(site.part)
        if is_ours and not os.access(site.script, os.X_OK):
            os.chmod(site.script, os.stat(site.script).st_mode | stat.S_IXUSR)


def _add_gates(plan: Plan, hooks: GitHooks, *, reads: bool) -> None:
    for site in hooks.sites():
        if site.must_displace:
            reason = "it cannot take our lines, and cannot be moved aside"
            plan.skips.append(Skip(hooks.path_of(site.script), reason, Script("").snippet))
        elif site.part:
            plan.add([site.part])
    if not plan.record.local:
        plan.add(hooks.waiting_managers())
    # Each clone runs this command, and these hooks of Claude Code cannot be committed either.
    if plan.holds(CLAUDE.hook_settings()):
        plan.add([CLAUDE.hook_settings(local=True, reads=reads)])
    plan.record = plan.record._replace(git_hooks=True)
    plan.keep_private()
    plan.apply()


def _can_displace(plan: Plan, hooks: GitHooks, site: Site) -> bool:
    if not site.must_displace or is_displaced(site.script):
        return False
    path = hooks.path_of(site.script)
    return not plan.record.local or os.path.isabs(path) or not committable(plan.repo, [path])
