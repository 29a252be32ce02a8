"""Reads the policy, an intent and a baseline, from a snapshot or from disk."""

from __future__ import annotations

from repotector.base.errors import RepotectorError
from repotector.gates.baseline import BASELINE_PATH, Baseline
from repotector.gates.gate import Policy
from repotector.git.policy_files import read_policy_file
from repotector.git.repository import Repository
from repotector.git.snapshot import Snapshot, read_file
from repotector.intent.intent import INTENT_PATH, NotSetUpError, compile_intent


def stored_policy(repo: Repository, snapshot: Snapshot) -> Policy | None:
    """The policy that the snapshot holds. None if it holds no intent."""
    policy = without_baseline(repo, snapshot)
    return policy and policy._replace(baseline=stored_baseline(repo, snapshot))


def without_baseline(repo: Repository, snapshot: Snapshot) -> Policy | None:
    """The snapshot's intent with an empty baseline, for when its own cannot be read."""
    source = read_file(repo, snapshot, INTENT_PATH)
    if source is None:
        return None
    return Policy(compile_intent(source, repo.location.cache_dir), Baseline(), snapshot)


def policy_on_disk(repo: Repository) -> Policy:
    """The policy of the worktree. Raises NotSetUpError if there is none."""
    source = read_policy_file(repo.location, INTENT_PATH)
    if source is None:
        raise NotSetUpError
    intent = compile_intent(source, repo.location.cache_dir)
    return Policy(intent, Baseline.parse(read_policy_file(repo.location, BASELINE_PATH)))


def policy_of(repo: Repository, snapshot: Snapshot) -> Policy:
    """The snapshot's own policy, or the one on disk while that is local or not yet committed."""
    return stored_policy(repo, snapshot) or policy_on_disk(repo)


def stored_baseline(repo: Repository, snapshot: Snapshot) -> Baseline:
    """The baseline that the snapshot holds, which is empty if it holds none."""
    return Baseline.parse(read_file(repo, snapshot, BASELINE_PATH))


def readable_baseline(repo: Repository, snapshot: Snapshot) -> Baseline:
    """A damaged baseline counts as an empty one, so that the change which mends it is judged."""
    source = read_file(repo, snapshot, BASELINE_PATH)
    try:
        return Baseline.parse(source)
    except RepotectorError:
        return Baseline()
