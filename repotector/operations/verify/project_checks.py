"""Runs the project's checks on this worktree's files, and keeps the results as evidence."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import closing, suppress

from repotector.base.errors import RepotectorError
from repotector.base.verdicts import PASS
from repotector.checks.checker import Checker, Progress, Subject
from repotector.checks.project_check import ProjectCheck, checks_of
from repotector.checks.results import SKIPPED, CheckResult
from repotector.git.branches import integration_branch
from repotector.git.history import merge_base
from repotector.git.private_objects import PrivateObjects
from repotector.git.snapshot import Snapshot, diff
from repotector.operations.decisions.feedback import events_of
from repotector.register.events import CHECK
from repotector.workspace.register_access import record_event
from repotector.workspace.workspace import Workspace


def run_checks(
    workspace: Workspace, checks: Sequence[ProjectCheck], report: Callable[[Progress], None]
) -> list[CheckResult]:
    """The results on the files as they are, committed or not, beside where this work began."""
    if workspace.repo.head is None:
        raise RepotectorError("checks need a first commit", "commit, and run this again")
    with closing(PrivateObjects(workspace.repo)) as objects:
        here = Subject(objects.commit_snapshot(workspace.snapshot), "this worktree")
        if objects.stand_ins:
            raise RepotectorError(
                "an uncommitted file is too large to check", "commit or ignore it"
            )
        with closing(Checker(objects.repo, checks_of(workspace.intent), report)) as checker:
            base = _starting_point(workspace)
            return [checker.judge(check, here, base) for check in checks]


def _starting_point(workspace: Workspace) -> Subject | None:
    """Where this work left the integration branch. With no work, every failure is reported."""
    repo = workspace.repo
    assert repo.head
    start = Subject(repo.head, "HEAD")
    with suppress(RepotectorError):
        branch = integration_branch(repo, workspace.intent.data["integrationBranch"])
        fork = merge_base(repo, branch.commit, repo.head)
        start = Subject(fork, branch.name) if fork else start
    return start if diff(repo, Snapshot(start.commit), workspace.snapshot) else None


def record_checks(workspace: Workspace, results: Sequence[CheckResult], fingerprint: str) -> bool:
    """Enters the results in the register, for the tree with this fingerprint. False if it fails."""
    entries = [
        {"check": each.check.name, "run": each.check.run, "verdict": each.verdict}
        for each in results
        if each.verdict != SKIPPED
    ]
    return all(record_event(workspace, CHECK, e | {"fingerprint": fingerprint}) for e in entries)


def checks_on_this_tree(workspace: Workspace) -> dict[str, bool]:
    """By name, whether each of the intent's checks last passed on the files as they are now.

    A check that has not run on these files is left out.
    """
    verdicts = recorded_verdicts(workspace, checks_of(workspace.intent))
    return {name: verdict == PASS for name, verdict in verdicts.items()}


def recorded_verdicts(workspace: Workspace, checks: Sequence[ProjectCheck]) -> dict[str, str]:
    """By name, the last verdict of each check that has run on the files as they are now."""
    commands = {check.name: check.run for check in checks}
    verdicts: dict[str, str] = {}
    for data in (event.data for event in events_of(workspace, CHECK)):
        is_current = data.get("fingerprint") == workspace.atlas.fingerprint
        if is_current and commands.get(data["check"]) == data["run"]:
            verdicts.setdefault(data["check"], data["verdict"])
    return verdicts
