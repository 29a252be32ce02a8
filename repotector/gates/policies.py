"""Reads the policy, an intent and a baseline, from a snapshot or from disk.

A part that is broken gives way to its last readable version, so that it opens no gate.
"""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress

from repotector.base.errors import RepotectorError
from repotector.gates.baseline import BASELINE_PATH, Baseline, DamagedBaselineError
from repotector.gates.effective_intent import UNAVAILABLE, intent_on_disk, stored_intent
from repotector.gates.gate import Policy
from repotector.gates.waivers import with_waivers
from repotector.git.file_history import past_versions
from repotector.git.policy_files import read_policy_file
from repotector.git.repository import Repository, TooLargeError
from repotector.git.snapshot import Snapshot, read_file


def stored_policy(repo: Repository, snapshot: Snapshot) -> Policy | None:
    """The policy that holds in the snapshot. None if it has no intent."""
    intent = stored_intent(repo, snapshot)
    return Policy(intent, readable_baseline(repo, snapshot), snapshot) if intent else None


def policy_on_disk(repo: Repository) -> Policy:
    """The policy that holds in the worktree. Raises NotSetUpError if there is none."""
    intent = intent_on_disk(repo)
    return Policy(intent, _or_earlier(repo, repo.head, lambda: baseline_on_disk(repo)))


def policy_of(repo: Repository, snapshot: Snapshot) -> Policy:
    """The snapshot's own policy, or the one on disk while that is local or not yet committed."""
    return stored_policy(repo, snapshot) or policy_on_disk(repo)


def with_exceptions_of(
    repo: Repository, tip: Snapshot, fork: Snapshot, policy: Policy
) -> tuple[Policy, Baseline]:
    """The policy with the branch's approved waivers, and the debt that its baseline adds.

    Both apply at once, while the branch's new rules apply only after the merge.
    """
    own = stored_policy(repo, tip)
    if own is None:
        return policy, Baseline()
    intent = with_waivers(policy.intent, own.intent.data["accepted"])
    return policy._replace(intent=intent), own.baseline.beyond(readable_baseline(repo, fork))


def baseline_on_disk(repo: Repository) -> Baseline:
    """The worktree's baseline, which is empty if it has none. Raises if it is damaged."""
    return Baseline.parse(read_policy_file(repo.location, BASELINE_PATH))


def stored_baseline(repo: Repository, snapshot: Snapshot) -> Baseline:
    """The snapshot's baseline, which is empty if it has none. Raises if it is damaged."""
    try:
        return Baseline.parse(read_file(repo, snapshot, BASELINE_PATH))
    except TooLargeError:
        raise DamagedBaselineError(f"{BASELINE_PATH} is too large to read") from None


def readable_baseline(repo: Repository, snapshot: Snapshot) -> Baseline:
    """The baseline that holds in the snapshot."""
    return _or_earlier(repo, snapshot.commit, lambda: stored_baseline(repo, snapshot))


def _or_earlier(repo: Repository, tip: str | None, read: Callable[[], Baseline]) -> Baseline:
    try:
        return read()
    except UNAVAILABLE:
        raise
    except RepotectorError as error:
        earlier = Baseline()
        for source in past_versions(repo, BASELINE_PATH, tip):
            with suppress(RepotectorError):
                earlier = Baseline.parse(source)
                break
        return earlier._replace(stands_in_for=error)
