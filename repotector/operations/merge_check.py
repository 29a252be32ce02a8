"""Tries this worktree's work against the integration branch and the other worktrees."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import closing
from functools import cache, partial
from itertools import combinations
from typing import TYPE_CHECKING

from repotector.base.errors import RepotectorError
from repotector.git.branches import Branch, integration_branch
from repotector.git.checkouts import Checkout, checkouts
from repotector.git.merge_tree import require_merge_tree
from repotector.git.repository import Repository
from repotector.git.snapshot import Snapshot
from repotector.merge.sides import (
    INTEGRATION,
    WORKTREE,
    Side,
    Survey,
    integration_side,
    ref_side,
    survey,
)
from repotector.merge.trial import Trials, undecided
from repotector.operations.merge_company import Company, read_company
from repotector.operations.merge_report import MergeReport
from repotector.operations.workspace import Workspace

if TYPE_CHECKING:
    from repotector.gates.gate import Policy
    from repotector.merge.regressions import Examiner


def merge_check(workspace: Workspace, target: str | None = None) -> MergeReport:
    """Against `target` alone, or else against the integration branch and all unmerged work."""
    return _check(workspace, target, every_pair=False)


def merge_matrix(workspace: Workspace) -> MergeReport:
    """Every worktree that holds unmerged work, against the integration branch and each other."""
    return _check(workspace, None, every_pair=True)


def _check(workspace: Workspace, target: str | None, *, every_pair: bool) -> MergeReport:
    repo = workspace.repo
    workspace.look_ahead()
    try:
        require_merge_tree(repo)
    except RepotectorError as error:
        trial = undecided(Side("this worktree", WORKTREE), Side(target or "any branch", ""), error)
        return MergeReport([trial], Company())
    worktrees, company = checkouts(repo), read_company(workspace)
    try:
        branch: Branch | None = _integration(workspace, worktrees)
        assert branch
        integration = integration_side(branch)
    except RepotectorError as error:
        branch, integration = None, Side("the integration branch", INTEGRATION, trouble=error)

    if target:
        own = [each for each in worktrees if each.location == repo.location]
        found = survey(repo, workspace.snapshot, own, None)
        pairs = [(found.here, ref_side(repo, target))]
    else:
        found = survey(repo, workspace.snapshot, worktrees, branch, company.roots)
        pairs = _all_pairs(found, integration) if every_pair else _own_pairs(found, integration)
    rulers = [integration, *(theirs for _, theirs in pairs[:1])]
    examiner = partial(_examiner, workspace, rulers)
    with closing(Trials(repo, branch.commit if branch else None, examiner)) as trials:
        merges = [trials.run(ours, theirs) for ours, theirs in pairs]
    return MergeReport(merges, company, None if target else found, every_pair)


def _integration(workspace: Workspace, worktrees: list[Checkout]) -> Branch:
    # Linked worktrees are usually made to do work for the first one's branch.
    first = worktrees[0].branch if len(worktrees) > 1 else ""
    return integration_branch(workspace.repo, workspace.intent.data["integrationBranch"], first)


def _own_pairs(found: Survey, integration: Side) -> list[tuple[Side, Side]]:
    return [(found.here, other) for other in (integration, *found.others)]


def _all_pairs(found: Survey, integration: Side) -> list[tuple[Side, Side]]:
    working = [side for side in (found.here, *found.others) if side.holds_work]
    working.sort(key=lambda side: side.name)
    return [*((side, integration) for side in working), *combinations(working, 2)]


def _examiner(workspace: Workspace, rulers: Sequence[Side], repo: Repository) -> Examiner:
    """Until a set-up is committed to one of `rulers`, this worktree's own is the best there is."""
    from repotector.merge.regressions import Examiner

    policy_at = cache(partial(_committed_policy, workspace, repo))
    commits = (side.snapshot.commit for side in rulers if side.snapshot.commit)
    policy = next(filter(None, map(policy_at, commits)), None) or _policy_on_disk(workspace)
    return Examiner(repo, workspace.atlas, policy, policy_at)


def _committed_policy(workspace: Workspace, repo: Repository, commit: str) -> Policy | None:
    from repotector.gates.baseline import BASELINE_PATH, Baseline
    from repotector.gates.gate import Policy
    from repotector.git.snapshot import read_file
    from repotector.intent.intent import INTENT_PATH

    source = read_file(repo, Snapshot(commit), INTENT_PATH)
    if source is None:
        return None
    baseline = Baseline.parse(read_file(repo, Snapshot(commit), BASELINE_PATH))
    return Policy(workspace.compile(source), baseline)


def _policy_on_disk(workspace: Workspace) -> Policy:
    from repotector.gates.baseline import Baseline
    from repotector.gates.gate import Policy
    from repotector.operations.gates import worktree_policy

    return (
        worktree_policy(workspace) if workspace.is_set_up else Policy(workspace.intent, Baseline())
    )
