"""Runs the gates on a branch, under the policy of its base."""

from __future__ import annotations

from collections.abc import Collection

from repotector.base.errors import RepotectorError
from repotector.base.text import one_line
from repotector.gates.baseline import Baseline, DamagedBaselineError
from repotector.gates.gate import Policy
from repotector.gates.judge import judge
from repotector.gates.policies import (
    policy_of,
    readable_baseline,
    stored_baseline,
    stored_policy,
    without_baseline,
)
from repotector.gates.waivers import with_waivers
from repotector.git.history import is_shallow, merge_base
from repotector.git.repository import Repository
from repotector.git.snapshot import Snapshot
from repotector.operations.judging.report import POLICY, PROTECTED_PATHS, GateReport
from repotector.operations.workspace import Workspace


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
    return GateReport.of(verdict, fork, atlas)._replace(notes=tuple(notes)).with_approval(approved)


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
