"""Takes out everything that Repotector put in, and nothing that a person or an agent wrote."""

from __future__ import annotations

import os
import shutil
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NamedTuple

from repotector.base.errors import RepotectorError
from repotector.base.files import OWN_FOLDER, is_scratch, read_inside, remove_scraps
from repotector.base.text import show_path, some
from repotector.checks.scratch import scratch_home
from repotector.gates.baseline import BASELINE_PATH
from repotector.git.excludes import excluded, include_again
from repotector.git.paths import tracked
from repotector.git.policy_files import OWN_FOLDER_PATTERN, local_home
from repotector.git.scratch import remove_abandoned
from repotector.install.displaced import is_displaced, restore, twin_of
from repotector.install.first_intent import is_unedited
from repotector.install.git_hooks import GitHooks
from repotector.install.parts import OwnFile, Part
from repotector.install.plan import Edit, Plan, Skip
from repotector.install.record import FILE_NAME, forget, is_local_elsewhere
from repotector.install.wiring import all_parts
from repotector.intent import INTENT_PATH
from repotector.operations.init import SCHEMA_PATH, VIEWS_IGNORED
from repotector.operations.rescue import LostWork, lost_work
from repotector.rescue import store
from repotector.workspace.views import DATA_VIEWS, ROOT_VIEWS, is_free_for_view
from repotector.workspace.wiring import edit_data, edit_lines, new_plan
from repotector.workspace.workspace import Workspace

# What the state folder holds that nobody would miss. Each may hold copies of
# people's files, so none may stay. Release 0.2.0 kept its copies in `pins`.
_DISPOSABLE_STATE = ("cache", "hooks", "pins")


class Uninstalled(NamedTuple):
    edits: list[Edit]
    skips: list[Skip]
    kept: dict[str, list[str]]
    """The user's data, by folder."""
    dry_run: bool
    lost: LostWork
    """The saved work that exists nowhere else."""

    @property
    def exit_status(self) -> int:
        return 1 if self.skips else 0

    def text(self) -> str:
        state = "is only partly" if self.skips else "is"
        lines = [f"Repotector {'would be' if self.dry_run else state} uninstalled:"]
        lines += edit_lines(self.edits, dry_run=self.dry_run) or ["  nothing to remove"]
        lines += (skip.text() for skip in self.skips)
        if self.lost.copies and self.dry_run:
            lines.append("This saved work is in no commit and not on disk, and would be removed:")
            lines += self.lost.lines()
        elif self.lost.copies:
            lines.append("The saved work named above was removed.")
        if self.kept:
            lines.append("Kept, for you to delete if you no longer want it:")
            lines += (f"  {show_path(at)}/: {some(names, 8)}" for at, names in self.kept.items())
        return "\n".join(lines)

    def data(self) -> dict[str, Any]:
        kept = [f"{folder}/{name}" for folder, names in self.kept.items() for name in names]
        edits = edit_data(self.edits, self.skips)
        return {**edits, "kept": kept, "dryRun": self.dry_run, **self.lost.data()}


def uninstall(
    workspace: Workspace,
    *,
    dry_run: bool = False,
    may_remove: Callable[[LostWork], bool] = lambda lost: True,
) -> Uninstalled:
    """Uninstall. `may_remove` is asked first if some saved work exists nowhere else."""
    plan = new_plan(workspace)
    hooks = GitHooks(workspace.repo, local=plan.record.local)
    for view in _views(workspace):
        plan.delete(view)
    # All worktrees share the hooks, so those of a local set-up go with the main checkout's.
    location = workspace.repo.location
    keeps_hooks = local_home(location) and is_local_elsewhere(location)
    hook_parts = [] if keeps_hooks else hooks.every_part()
    plan.remove([*all_parts(), *hook_parts, *_own_files(workspace)])
    plan.keep_private()
    kept, lost = _kept(workspace, plan), _lost_work(workspace)
    if not dry_run:
        if lost.copies and not may_remove(lost):
            raise RepotectorError("nothing was uninstalled", "`repotector rescue ID` puts one back")
        plan.apply()
        _remove_own_scraps(location.root)
        plan.drop_empty_folders()
        if not keeps_hooks:
            _restore_hooks(plan, hooks)
        _clear_state(workspace, keep_hidden=plan.record.local and OWN_FOLDER in kept)
    return Uninstalled(plan.shown_edits, plan.skips, kept, dry_run, lost)


def _lost_work(workspace: Workspace) -> LostWork:
    with suppress(store.DamagedStoreError):
        if store.FOLDER in _state_to_remove(workspace):
            return lost_work(workspace)
    return LostWork([], workspace.root)


def _state_to_remove(workspace: Workspace) -> tuple[str, ...]:
    """The saved work stays while another worktree has a local set-up, whose hooks rely on it."""
    saved = () if is_local_elsewhere(workspace.repo.location) else (store.FOLDER,)
    return (*_DISPOSABLE_STATE, *saved)


def _own_files(workspace: Workspace) -> list[Part]:
    """The files to remove from our folder.

    An intent that somebody has edited stays, with its baseline and schema.
    """
    try:
        intent = read_inside(workspace.repo.root, INTENT_PATH)
    except (RepotectorError, OSError):
        return []
    if intent is not None and not is_unedited(intent):
        return [VIEWS_IGNORED]
    return [
        VIEWS_IGNORED,
        *(OwnFile(path, "") for path in (INTENT_PATH, BASELINE_PATH, SCHEMA_PATH)),
    ]


def _views(workspace: Workspace) -> list[str]:
    """The generated views that this clone wrote, which are known by their entries in git's
    excludes."""
    repo = workspace.repo
    paths = [f"{OWN_FOLDER}/{name}" for name in DATA_VIEWS + ROOT_VIEWS]
    paths += (name for name in ROOT_VIEWS if is_free_for_view(workspace, name))
    written = {path for path in paths if f"/{path}" in excluded(repo.location)}
    return sorted(written - tracked(repo, written))


def _kept(workspace: Workspace, plan: Plan) -> dict[str, list[str]]:
    root, state = workspace.repo.root, workspace.repo.location.state_dir
    gone = {os.path.normpath(os.path.join(root, e.path)) for e in plan.edits if e.after is None}
    removed = (*_state_to_remove(workspace), FILE_NAME)
    gone |= {os.path.normpath(f"{state}/{name}") for name in removed}
    kept = {}
    for folder in filter(os.path.isdir, (os.path.join(root, OWN_FOLDER), state)):
        names = (name for name in sorted(os.listdir(folder)) if not is_scratch(name))
        if left := [name for name in names if os.path.normpath(f"{folder}/{name}") not in gone]:
            kept[os.path.relpath(folder, root).replace(os.sep, "/")] = left
    return kept


def _remove_own_scraps(root: str) -> None:
    if not os.path.islink(own := os.path.join(root, OWN_FOLDER)):
        for folder, _, _ in os.walk(own):
            remove_scraps(folder)


def _restore_hooks(plan: Plan, hooks: GitHooks) -> None:
    restore(hooks.every_script())
    for file in filter(is_displaced, hooks.every_script()):
        plan.skips.append(Skip(twin_of(file), "another hook has taken its old place"))


def _clear_state(workspace: Workspace, *, keep_hidden: bool) -> None:
    location = workspace.repo.location
    if not is_local_elsewhere(location):
        kept = {OWN_FOLDER_PATTERN} if keep_hidden else set()
        include_again(location, set(excluded(location)) - kept)
    removed = _state_to_remove(workspace)
    forget(location)
    for name in removed:
        shutil.rmtree(os.path.join(location.state_dir, name), ignore_errors=True)
    remove_abandoned()
    shutil.rmtree(scratch_home(location), ignore_errors=True)
    with suppress(OSError):
        os.rmdir(location.state_dir)
