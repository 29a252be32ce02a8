"""Tries this worktree's work against the integration branch and others' unmerged work."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import closing
from functools import partial
from itertools import combinations
from typing import TYPE_CHECKING

from repotector.base.errors import RepotectorError
from repotector.base.text import one_line, show_path
from repotector.base.verdicts import FAIL
from repotector.git.branches import integration_branch
from repotector.git.checkouts import Checkout, checkouts
from repotector.git.merge_tree import require_merge_tree
from repotector.git.repository import Repository
from repotector.git.snapshot import Snapshot
from repotector.merge.sides import (
    INTEGRATION,
    REF,
    WORKTREE,
    Side,
    Survey,
    ref_side,
    survey,
)
from repotector.merge.trial import Trial, Trials, undecided
from repotector.operations.merge_check.occupants import Occupants, read_occupants
from repotector.operations.merge_check.other_clones import RemoteVisit, fetched_sides, remote_visits
from repotector.operations.merge_check.report import MergeReport, tally
from repotector.workspace.workspace import Workspace

if TYPE_CHECKING:
    from repotector.checks.checker import Progress
    from repotector.gates.gate import Policy
    from repotector.merge.regressions import Examiner

    Verify = Callable[[Progress], None]


def merge_check(
    workspace: Workspace, target: str | None = None, verify: Verify | None = None
) -> MergeReport:
    """Against `target` alone, or else against the integration branch and all unmerged work.

    With `verify`, the project's checks run too, and it is told of their progress.
    """
    return _check(workspace, target, verify, every_pair=False)


def merge_matrix(workspace: Workspace, verify: Verify | None = None) -> MergeReport:
    """Try merging every worktree that holds unmerged work with the integration branch and each
    other."""
    return _check(workspace, None, verify, every_pair=True)


def _check(
    workspace: Workspace, target: str | None, verify: Verify | None, *, every_pair: bool
) -> MergeReport:
    repo = workspace.repo
    workspace.tolerating_broken_intent().look_ahead()
    try:
        require_merge_tree(repo)
    except RepotectorError as error:
        name = one_line(target or "any branch")
        trial = undecided(Side("this worktree", WORKTREE), Side(name, REF), error)
        return MergeReport([trial], Occupants())
    worktrees, occupants = checkouts(repo, lost_too=True), read_occupants(workspace)
    integration = _integration(workspace, worktrees)
    remote: list[RemoteVisit] = []
    is_on_integration = Checkout(repo.location, repo.head, integration.name) in worktrees
    if target:
        own = [each for each in worktrees if each.location == repo.location]
        found = survey(repo, workspace.snapshot, own)
        pairs = [(found.here, ref_side(repo, target))]
    else:
        found = survey(repo, workspace.snapshot, worktrees, integration, occupants.roots)
        remote = remote_visits(repo, found.here, integration, occupants.remote)
        found = found._replace(others=[*found.others, *fetched_sides(repo, remote, integration)])
        pairs = _all_pairs(found, integration) if every_pair else _own_pairs(found, integration)
    policy_holders = [integration, *(theirs for _, theirs in pairs[:1])]
    examiner = partial(_examiner, workspace, policy_holders)
    with closing(Trials(repo, integration.snapshot.commit, examiner)) as trials:
        merges = [trials.run(ours, theirs) for ours, theirs in pairs]
        if verify:
            merges = _verified(merges, trials, _policy(workspace, policy_holders), verify)
        if is_on_integration and not every_pair:
            merges[1:] = [
                _noting_integration_conflicts(trials, trial, integration) for trial in merges[1:]
            ]
        checked = trials.depths_checked()
    conflicted = {conflict.path for trial in merges for conflict in trial.conflicts}
    occupants = occupants.with_holders(workspace, conflicted)
    occupants = occupants if every_pair else occupants.seen_from(repo.root)
    return MergeReport(merges, occupants, None if target else found, every_pair, remote, checked)


def _integration(workspace: Workspace, worktrees: list[Checkout]) -> Side:
    # Linked worktrees are usually made to do work for the first one's branch.
    first = worktrees[0].branch if len(worktrees) > 1 else ""
    try:
        configured = workspace.intent.data["integrationBranch"]
        name, commit = integration_branch(workspace.repo, configured, first)
    except RepotectorError as error:
        return Side("the integration branch", INTEGRATION, error=error)
    return Side(show_path(name), INTEGRATION, Snapshot(commit))


def _noting_integration_conflicts(trials: Trials, trial: Trial, integration: Side) -> Trial:
    """The trial, with a note if the other worktree collides with the integration branch itself.

    This is for a check that runs in that branch's own checkout.
    """
    own = trials.run(trial.theirs, integration)
    if own.verdict != FAIL:
        return trial
    note = f"it has {tally([own])} with {integration.name} itself; see `merge-check --all`"
    return trial._replace(notes=[*trial.notes, note])


def _own_pairs(found: Survey, integration: Side) -> list[tuple[Side, Side]]:
    return [(found.here, other) for other in (integration, *found.others)]


def _all_pairs(found: Survey, integration: Side) -> list[tuple[Side, Side]]:
    working = [side for side in (found.here, *found.others) if side.holds_work]
    working.sort(key=lambda side: side.name)
    return [*((side, integration) for side in working), *combinations(working, 2)]


def _verified(merges: list[Trial], trials: Trials, policy: Policy, verify: Verify) -> list[Trial]:
    from repotector.checks.checker import Checker
    from repotector.checks.project_check import checks_of
    from repotector.merge.verifying import verified

    checks = checks_of(policy.intent)
    if not checks:
        note = "the integration branch's intent lists no checks, so only the gates ran"
        return [trial._replace(notes=[*trial.notes, note]) for trial in merges[:1]] + merges[1:]
    with closing(Checker(trials.objects.repo, checks, verify)) as checker:
        return [verified(trial, trials.objects, checker) for trial in merges]


def _examiner(workspace: Workspace, policy_holders: Sequence[Side], repo: Repository) -> Examiner:
    from repotector.merge.regressions import Examiner

    return Examiner(repo, workspace.atlas, _policy(workspace, policy_holders))


def _policy(workspace: Workspace, holders: Sequence[Side]) -> Policy:
    """The first committed policy among `holders`, or else this worktree's own."""
    from repotector.gates.baseline import Baseline
    from repotector.gates.gate import Policy
    from repotector.gates.policies import policy_on_disk, stored_policy

    committed = (stored_policy(workspace.repo, Snapshot(side.snapshot.commit)) for side in holders)
    policy = next(filter(None, committed), None)
    if policy is None and workspace.is_set_up:
        policy = policy_on_disk(workspace.repo)
    return policy or Policy(workspace.intent, Baseline())
