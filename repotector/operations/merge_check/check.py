"""Tries this worktree's work against the integration branch and others' unmerged work."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from contextlib import closing, suppress
from itertools import combinations
from typing import TYPE_CHECKING

from repotector.base.errors import RepotectorError
from repotector.base.text import one_line
from repotector.base.verdicts import FAIL, PASS
from repotector.git.checkouts import Checkout
from repotector.git.merge_tree import require_merge_tree
from repotector.git.snapshot import Snapshot
from repotector.merge.sides import REF, WORKTREE, Side, Survey, ref_side, survey
from repotector.merge.trial import Trial, undecided
from repotector.operations.merge_check.crowd import is_crowded, worth_reading
from repotector.operations.merge_check.occupants import Occupants, read_occupants
from repotector.operations.merge_check.other_clones import RemoteVisit, fetched_sides, remote_visits
from repotector.operations.merge_check.report import MergeReport, tally
from repotector.operations.merge_check.setting import MergeSetting
from repotector.workspace.workspace import Workspace

if TYPE_CHECKING:
    from repotector.checks.checker import Progress

    Verify = Callable[[Progress], None]

Pairs = list[tuple[Side, Side]]


def merge_check(
    workspace: Workspace, target: str | None = None, verify: Verify | None = None
) -> MergeReport:
    """Against `target` alone, or else against the integration branch and all unmerged work.

    With `verify`, the project's checks run too, and it is told of their progress.
    """

    def check(setting: MergeSetting, occupants: Occupants) -> MergeReport:
        if target:
            theirs = ref_side(workspace.repo, target)
            setting.policy_holders.append(theirs)
            merges = _run(setting, [(setting.own_side(None), theirs)], verify)
            return _with_coverage(workspace, setting, MergeReport(merges, occupants))
        report = _own_merges(workspace, setting, occupants, setting.worktrees, verify)
        return _with_coverage(workspace, setting, report)

    return _report(workspace, target, check)


def quick_merge_check(workspace: Workspace, *, with_integration: bool) -> MergeReport:
    """The merge check for a hook. In a crowd it goes by what other agents have published."""

    def check(setting: MergeSetting, occupants: Occupants) -> MergeReport:
        worktrees = setting.worktrees
        if is_crowded(workspace.location):
            own = setting.footprints.of(setting.own_side(setting.integration))
            worktrees = worth_reading(workspace, worktrees, occupants, setting.footprints, own)
        if with_integration:
            return _own_merges(workspace, setting, occupants, worktrees, None)
        found, remote = survey_work(workspace, setting, occupants, worktrees)
        merges = _run(setting, [(found.here, other) for other in found.others], None)
        return MergeReport(merges, occupants, found, remote=remote)

    return _report(workspace, None, check)


def publish_footprint(workspace: Workspace) -> None:
    """In a crowd, lets other agents' hooks know what this worktree holds without reading it."""
    if is_crowded(workspace.location):
        with closing(MergeSetting(workspace)) as setting:
            setting.footprints.of(setting.own_side(setting.integration))


def merge_matrix(
    workspace: Workspace,
    verify: Verify | None = None,
    scanned: Mapping[str, Snapshot] = {},
    run: Callable[[MergeSetting, Pairs], list[Trial]] | None = None,
) -> MergeReport:
    """Every worktree that holds unmerged work, with the integration branch and with each other.

    A caller that cannot wait for them all gives `run`, which chooses the pairs to try.
    """

    def check(setting: MergeSetting, occupants: Occupants) -> MergeReport:
        found, remote = survey_work(workspace, setting, occupants, setting.worktrees)
        working = [side for side in (found.here, *found.others) if side.holds_work]
        working.sort(key=lambda side: side.name)
        pairs = [*((side, setting.integration) for side in working), *combinations(working, 2)]
        merges = run(setting, pairs) if run else _run(setting, pairs, verify)
        report = MergeReport(merges, occupants, found, True, remote)
        return _with_coverage(workspace, setting, report)

    return _report(workspace, None, check, scanned)


def _report(
    workspace: Workspace,
    target: str | None,
    check: Callable[[MergeSetting, Occupants], MergeReport],
    scanned: Mapping[str, Snapshot] = {},
) -> MergeReport:
    """Runs `check`, and adds who holds the files that conflict."""
    workspace.tolerating_broken_intent().look_ahead()
    try:
        require_merge_tree(workspace.repo)
    except RepotectorError as error:
        name = one_line(target or "any branch")
        trial = undecided(Side("this worktree", WORKTREE), Side(name, REF), error)
        return MergeReport([trial], Occupants())
    with closing(MergeSetting(workspace, scanned)) as setting:
        report = check(setting, read_occupants(workspace))
    conflicted = {conflict.path for trial in report.merges for conflict in trial.conflicts}
    occupants = report.occupants.with_holders(workspace, conflicted)
    occupants = occupants if report.every_pair else occupants.seen_from(workspace.repo.root)
    return report._replace(occupants=occupants)


def survey_work(
    workspace: Workspace, setting: MergeSetting, occupants: Occupants, worktrees: list[Checkout]
) -> tuple[Survey, list[RemoteVisit]]:
    """The unmerged work in these worktrees, and what other clones' visits have pushed."""
    repo, integration = workspace.repo, setting.integration
    found = survey(
        repo, workspace.snapshot, worktrees, integration, occupants.roots, setting.scanned
    )
    remote = remote_visits(repo, found.here, integration, occupants.remote)
    return found._replace(others=[*found.others, *fetched_sides(repo, remote, integration)]), remote


def _own_merges(
    workspace: Workspace,
    setting: MergeSetting,
    occupants: Occupants,
    worktrees: list[Checkout],
    verify: Verify | None,
) -> MergeReport:
    repo, integration = workspace.repo, setting.integration
    found, remote = survey_work(workspace, setting, occupants, worktrees)
    merges = _run(setting, [(found.here, other) for other in (integration, *found.others)], verify)
    if Checkout(repo.location, repo.head, integration.name) in worktrees:
        merges[1:] = [_noting_integration_conflicts(setting, trial) for trial in merges[1:]]
    return MergeReport(merges, occupants, found, remote=remote)


def _noting_integration_conflicts(setting: MergeSetting, trial: Trial) -> Trial:
    """The trial, with a note if the other worktree collides with the integration branch itself.

    This is for a check that runs in that branch's own checkout.
    """
    own = setting.trial(trial.theirs, setting.integration)
    if own.verdict != FAIL:
        return trial
    note = f"it has {tally([own])} with {own.target} itself; see `merge-check --all`"
    return trial._replace(notes=[*trial.notes, note])


def _run(setting: MergeSetting, pairs: Pairs, verify: Verify | None) -> list[Trial]:
    if not verify:
        return [setting.trial(ours, theirs) for ours, theirs in pairs]
    from repotector.checks.checker import Checker
    from repotector.checks.project_check import checks_of
    from repotector.merge.verifying import verified

    trials, checks = setting.trials, checks_of(setting.policy.intent)
    merges = [trials.run(ours, theirs) for ours, theirs in pairs]
    if not checks:
        note = "the integration branch's intent lists no checks, so only the gates ran"
        return [trial._replace(notes=[*trial.notes, note]) for trial in merges[:1]] + merges[1:]
    with closing(Checker(trials.objects.repo, checks, verify)) as checker:
        return [verified(trial, trials.objects, checker) for trial in merges]


def _with_coverage(workspace: Workspace, setting: MergeSetting, report: MergeReport) -> MergeReport:
    """A pass of some work says how deeply each language was checked."""
    from repotector.gates.coverage import depths_checked

    if report.verdict == PASS and any(trial.ours.holds_work for trial in report.merges):
        with suppress(RepotectorError):
            return report._replace(checked=depths_checked(workspace.atlas, setting.policy.intent))
    return report
