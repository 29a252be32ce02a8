"""Runs the gates on uncommitted work: the worktree, or what is staged."""

from __future__ import annotations

import json
from collections.abc import Collection

from repotector.atlas.atlas import Atlas
from repotector.base.errors import RepotectorError
from repotector.gates.baseline import BASELINE_PATH, Baseline
from repotector.gates.gate import Policy
from repotector.gates.judge import judge
from repotector.gates.policies import policy_of, policy_on_disk, readable_baseline, stored_policy
from repotector.git.history import merge_base
from repotector.git.repository import Repository
from repotector.git.snapshot import Snapshot, index_snapshot, read_file
from repotector.git.unfinished import merge_heads, squashed_head
from repotector.intent.intent import NotSetUpError
from repotector.operations.gates.report import GateReport
from repotector.workspace.workspace import Workspace


def judge_worktree(workspace: Workspace) -> GateReport:
    """The files on disk against the baseline and HEAD. It writes nothing but the cache."""
    policy = policy_on_disk(workspace.repo)
    return _judge_uncommitted(workspace, workspace.atlas, policy, whole=True)


def quality_gates(workspace: Workspace, approved: Collection[str] = ()) -> GateReport:
    """Judges the worktree, and leaves the verdict in `proof.json`."""
    from repotector.workspace.views import write_view

    report = _counting_failures(workspace, judge_worktree(workspace)).with_approval(approved)
    write_view(workspace, "proof.json", json.dumps(report.data(), indent=2) + "\n")
    return report


def judge_staged(workspace: Workspace) -> GateReport:
    """Exactly what `git commit` would record, against its parents."""
    repo = workspace.repo
    staged = index_snapshot(repo)
    report, policy = _judge_commit(workspace, staged)
    protected = [path for path in staged.changes if path in policy.intent.protected]
    if protected and not report.verdict.regressions:
        from repotector.gates.advance_approvals import bind_to_content

        for path in protected:
            bind_to_content(repo, path, staged.changes[path])
    return _counting_failures(workspace, report)


def preview_staged(workspace: Workspace) -> GateReport | None:
    """What `judge_staged` would say, or None if nothing is staged. It writes only the cache."""
    staged = index_snapshot(workspace.repo)
    return _judge_commit(workspace, staged)[0] if staged.changes else None


def _judge_commit(workspace: Workspace, staged: Snapshot) -> tuple[GateReport, Policy]:
    policy = _policy_of_commit(workspace.repo, staged)
    atlas = workspace.atlases.atlas(staged)
    return _judge_uncommitted(workspace, atlas, policy, whole=False), policy


def _policy_of_commit(repo: Repository, staged: Snapshot) -> Policy:
    """The policy that judges the staged commit.

    One that deletes the intent is still judged by it.
    """
    try:
        return policy_of(repo, staged)
    except NotSetUpError:
        if policy := stored_policy(repo, Snapshot(repo.head)):
            return policy
        raise


def _judge_uncommitted(
    workspace: Workspace, atlas: Atlas, policy: Policy, *, whole: bool
) -> GateReport:
    repo = workspace.tolerating_broken_intent().repo
    parents = [Snapshot(commit) for commit in (repo.head, *merge_heads(repo), *_squashed(repo))]
    excused = _added_to_baseline(repo, atlas.snapshot, policy.baseline)
    verdict = judge(workspace.atlases, atlas, parents, policy, excused=excused, whole=whole)
    return GateReport.of(verdict, parents[0], atlas, policy.intent)


def _squashed(repo: Repository) -> list[str]:
    """The squashed tip, as a further parent of the commit.

    It counts only if the integration branch has that tip and HEAD does not.
    """
    tip = squashed_head(repo)
    if not (tip and repo.head) or merge_base(repo, tip, repo.head) == tip:
        return []
    from repotector.git.branches import integration_branch

    try:
        policy = stored_policy(repo, Snapshot(repo.head))
        branch = policy and integration_branch(repo, policy.intent.data["integrationBranch"])
    except RepotectorError:
        return []
    return [tip] if branch and merge_base(repo, tip, branch.commit) == tip else []


def _counting_failures(workspace: Workspace, report: GateReport) -> GateReport:
    """Log the regressions that decisions caused, for `decisions stats`, and return the report."""
    if report.verdict.regressions:
        from repotector.operations.decisions.feedback import note_gate_failures

        note_gate_failures(workspace, report.verdict.regressions)
    return report


def _added_to_baseline(repo: Repository, candidate: Snapshot, baseline: Baseline) -> Baseline:
    head = Snapshot(repo.head)
    if BASELINE_PATH in candidate.changes:
        return baseline.beyond(readable_baseline(repo, head))
    # A baseline that git does not hold is new for as long as HEAD is where it was taken.
    is_new = baseline.commit == repo.head and read_file(repo, head, BASELINE_PATH) is None
    return baseline if is_new else Baseline()
