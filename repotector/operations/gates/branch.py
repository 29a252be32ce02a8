"""Runs the gates on a branch, under the policy of its base."""

from __future__ import annotations

from collections.abc import Collection

from repotector.gates.baseline import Baseline
from repotector.gates.builtin import weakened_checks
from repotector.gates.judge import judge
from repotector.gates.policies import policy_of, stored_policy, with_exceptions_of
from repotector.git.history import fork_point
from repotector.git.snapshot import Snapshot
from repotector.operations.gates.report import POLICY, PROTECTED_PATHS, GateReport
from repotector.workspace.workspace import Workspace


def judge_branch(
    workspace: Workspace, base: str, head: str = "HEAD", approved: Collection[str] = ()
) -> GateReport:
    """What `head` introduces since its merge base with `base`, under the policy of `base`."""
    repo = workspace.repo
    fork = Snapshot(fork_point(repo, base, head))
    target, tip = Snapshot(repo.commit(base)), Snapshot(repo.commit(head))
    policy = stored_policy(repo, target)
    excused = Baseline()
    without, notes = [], []
    if policy is None:
        policy = policy_of(repo, tip)
        if own := stored_policy(repo, tip):
            excused, without = own.baseline, [PROTECTED_PATHS, POLICY]
            notes.append("this change adds Repotector, so it is judged under its own policy")
    elif POLICY in approved:
        policy, excused = with_exceptions_of(repo, tip, fork, policy)
    atlas = workspace.atlases.atlas(tip)
    verdict = judge(
        workspace.atlases, atlas, [fork], policy, excused=excused, review=True, without=without
    )
    if not weakened_checks.is_enforced(policy.intent):
        # A pull request has its reviewer. Only `land`, which has none, must wait for a person.
        verdict = verdict.with_warnings_for(weakened_checks.NAME)
    report = GateReport.of(verdict, fork, atlas, policy.intent)
    return report._replace(notes=tuple(notes)).with_approval(approved)
