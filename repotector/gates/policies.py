"""Reads the policy, an intent and a baseline, from a snapshot or from disk."""

from __future__ import annotations

from collections.abc import Callable

from repotector.base.errors import RepotectorError
from repotector.gates.baseline import BASELINE_PATH, Baseline
from repotector.gates.gate import Policy
from repotector.git.policy_files import read_policy_file
from repotector.git.repository import Repository
from repotector.git.snapshot import Snapshot, read_file
from repotector.intent.intent import INTENT_PATH, NotSetUpError, compile_intent


def stored_policy(repo: Repository, snapshot: Snapshot) -> Policy | None:
    """None if the snapshot holds no intent."""
    policy = _read(repo, lambda path: read_file(repo, snapshot, path))
    return policy and policy._replace(source=snapshot)


def policy_on_disk(repo: Repository) -> Policy:
    policy = _read(repo, lambda path: read_policy_file(repo.location, path))
    if policy is None:
        raise NotSetUpError
    return policy


def policy_of(repo: Repository, snapshot: Snapshot) -> Policy:
    """The snapshot's own policy, or the one on disk while that is local or not yet committed."""
    return stored_policy(repo, snapshot) or policy_on_disk(repo)


def readable_baseline(repo: Repository, snapshot: Snapshot) -> Baseline:
    """A damaged baseline counts as an empty one, so that the change which mends it is judged."""
    source = read_file(repo, snapshot, BASELINE_PATH)
    try:
        return Baseline.parse(source)
    except RepotectorError:
        return Baseline()


def _read(repo: Repository, read: Callable[[str], bytes | None]) -> Policy | None:
    source = read(INTENT_PATH)
    if source is None:
        return None
    intent = compile_intent(source, repo.location.cache_dir)
    return Policy(intent, Baseline.parse(read(BASELINE_PATH)))
