"""The other unmerged work in the clone, and where a branch collides with it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from repotector.base.verdicts import PASS
from repotector.merge.sides import Side, survey
from repotector.merge.trial import Trial
from repotector.operations.merge_check.occupants import read_occupants
from repotector.operations.merge_check.other_clones import fetched_sides, remote_visits
from repotector.operations.review.branch import Branch


class Collision(NamedTuple):
    target: str
    verdict: str
    conflicts: Sequence[str]
    """The files that git cannot merge."""
    reasons: Sequence[str]
    """What breaks only in the merge, or why that could not be told."""


def live_work(branch: Branch) -> list[Side]:
    """The other worktrees that hold unmerged work, and what visits to other clones have pushed."""
    home, setting = branch.home, branch.setting
    if branch.base_tip != setting.integration.snapshot.commit:
        return []  # The other work is bound for another branch.
    occupants = read_occupants(home)
    found = survey(
        home.repo, home.snapshot, setting.worktrees, setting.integration, occupants.roots
    )
    remote = remote_visits(home.repo, found.here, setting.integration, occupants.remote)
    sides = [found.here, *found.others, *fetched_sides(home.repo, remote, setting.integration)]
    return [
        side
        for side in sides
        if side.holds_work and side.snapshot != branch.snapshot
        if not (side.root and side.root == branch.side.root)
    ]


def collisions_of(branch: Branch, others: list[Side]) -> list[Collision]:
    trials = (branch.setting.trial(branch.side, other) for other in others)
    return [
        Collision(
            trial.target,
            trial.verdict,
            [conflict.path for conflict in trial.conflicts],
            [*_breaks(trial), *(doubt.reason for doubt in trial.doubts)],
        )
        for trial in trials
        if trial.verdict != PASS
    ]


def _breaks(trial: Trial) -> list[str]:
    """For each cause, the first thing that it breaks and what the two sides did."""
    first = {each.explanation: each.finding for each in reversed(trial.regressions)}
    return [f"{found.place}: {found.reason} ({cause})" for cause, found in reversed(first.items())]
