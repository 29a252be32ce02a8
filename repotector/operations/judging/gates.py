"""Runs the gates on the worktree, on what is staged, or on a branch."""

from __future__ import annotations

import json
from collections.abc import Collection

from repotector.atlas.atlas import Atlas
from repotector.base.errors import RepotectorError
from repotector.base.text import one_line
from repotector.gates.baseline import BASELINE_PATH, Baseline, DamagedBaselineError
from repotector.gates.gate import Policy
from repotector.gates.judge import judge
from repotector.gates.policies import (
    policy_of,
    policy_on_disk,
    readable_baseline,
    stored_baseline,
    stored_policy,
    without_baseline,
)
from repotector.gates.verdict import Verdict
from repotector.gates.waivers import with_waivers
from repotector.git.history import is_shallow, merge_base
from repotector.git.repository import Repository
from repotector.git.snapshot import Snapshot, index_snapshot, read_file
from repotector.git.unfinished import merge_heads, squashed_head
from repotector.operations.judging.report import POLICY, GateReport
from repotector.operations.judging.report import PROTECTED_PATHS as PROTECTED_PATHS
from repotector.operations.workspace import Workspace


def judge_worktree(workspace: Workspace) -> GateReport:
    """The files on disk against the baseline and HEAD. It writes nothing but the cache."""
    policy = policy_on_disk(workspace.repo)
    return _judge_uncommitted(workspace, workspace.atlas, policy, whole=True)


def quality_gates(workspace: Workspace, approved: Collection[str] = ()) -> GateReport:
    """Judges the worktree, and leaves the verdict in `proof.json`."""
    from repotector.operations.views import write_view

    report = with_approval(_counting_failures(workspace, judge_worktree(workspace)), approved)
    write_view(workspace, "proof.json", json.dumps(report.data(), indent=2) + "\n")
    return report


def judge_staged(workspace: Workspace) -> GateReport:
    """Exactly what `git commit` would record, against its parents."""
    staged = index_snapshot(workspace.repo)
    try:
        policy = policy_of(workspace.repo, staged)
    except DamagedBaselineError as error:
        # The commit hook lets an error through, so this one must not hide what would block.
        policy = without_baseline(workspace.repo, staged) or Policy(workspace.intent, Baseline())
        report = _judge_uncommitted(workspace, workspace.atlases.atlas(staged), policy, whole=False)
        if not report.verdict.regressions:
            raise
        return report._replace(notes=(f"{error.message}; {error.hint}",))
    atlas = workspace.atlases.atlas(staged)
    return _counting_failures(workspace, _judge_uncommitted(workspace, atlas, policy, whole=False))


def judge_branch(
    workspace: Workspace, base: str, head: str = "HEAD", approved: Collection[str] = ()
) -> GateReport:
    """What `head` introduces since its merge base with `base`, under the policy of `base`."""
    repo = workspace.repo
    target, fork, tip = _branch_commits(repo, base, head)
    try:
        policy = stored_policy(repo, target)
    except DamagedBaselineError:
        stored_baseline(repo, tip)  # Raises too, unless this is the branch that mends it.
        policy = without_baseline(repo, target)
    excused = Baseline()
    without, notes = [], []
    if policy is None:
        policy = policy_of(repo, tip)
        if own := stored_policy(repo, tip):
            excused, without = own.baseline, [PROTECTED_PATHS, POLICY]
            notes.append("this change adds Repotector, so it is judged under its own policy")
    elif POLICY in approved:
        policy, excused = _with_exceptions_of(repo, tip, fork, policy)
    atlas = workspace.atlases.atlas(tip)
    verdict = judge(
        workspace.atlases, atlas, [fork], policy, excused=excused, review=True, without=without
    )
    return with_approval(_report(verdict, fork, atlas)._replace(notes=tuple(notes)), approved)


def _branch_commits(repo: Repository, base: str, head: str) -> tuple[Snapshot, Snapshot, Snapshot]:
    """The base, the merge base and the head."""
    target, tip = repo.find_commit(base), repo.commit(head)
    fork = target and merge_base(repo, target, tip)
    if fork:
        return Snapshot(target), Snapshot(fork), Snapshot(tip)
    if is_shallow(repo):
        raise RepotectorError(
            f'this shallow clone does not reach back to where it left "{one_line(base)}"',
            "run `git fetch --unshallow` and fetch the base; in GitHub Actions, `fetch-depth: 0`",
        )
    repo.commit(base)  # Raises if there is no such commit.
    raise RepotectorError(
        f'"{one_line(base)}" and "{one_line(head)}" share no history', "name another base"
    )


def with_approval(report: GateReport, gates: Collection[str]) -> GateReport:
    """The report with the regressions of these approved gates turned into warnings."""
    verdict = report.verdict
    passed = [
        finding._replace(message=f"{finding.message} (approved)", fix="")
        for finding in verdict.regressions
        if finding.gate in gates
    ]
    left = [finding for finding in verdict.regressions if finding.gate not in gates]
    return report._replace(
        verdict=verdict._replace(regressions=left, warnings=[*passed, *verdict.warnings])
    )


def _with_exceptions_of(
    repo: Repository, tip: Snapshot, fork: Snapshot, policy: Policy
) -> tuple[Policy, Baseline]:
    """Approved waivers and baseline entries hold at once. New rules hold from the merge on."""
    try:
        own = stored_policy(repo, tip)
    except RepotectorError:
        own = None  # The policy gate says what is wrong with it.
    if own is None:
        return policy, Baseline()
    intent = with_waivers(policy.intent, own.intent.data["accepted"])
    return policy._replace(intent=intent), own.baseline.beyond(readable_baseline(repo, fork))


def _judge_uncommitted(
    workspace: Workspace, atlas: Atlas, policy: Policy, *, whole: bool
) -> GateReport:
    repo = workspace.repo
    parents = [Snapshot(commit) for commit in (repo.head, *merge_heads(repo), *_squashed(repo))]
    excused = _added_to_baseline(repo, atlas.snapshot, policy.baseline)
    verdict = judge(workspace.atlases, atlas, parents, policy, excused=excused, whole=whole)
    return _report(verdict, parents[0], atlas)


def _squashed(repo: Repository) -> list[str]:
    """A squash counts as a merge only of what the integration branch has, and HEAD has not."""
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
    """`decisions stats` counts how often a decision stopped a change."""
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


def _report(verdict: Verdict, before: Snapshot, atlas: Atlas) -> GateReport:
    return GateReport(
        verdict, atlas.file_count, atlas.fingerprint, between=(before, atlas.snapshot)
    )
