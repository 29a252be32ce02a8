"""Spreads a long round of trial merges over several answers, so that a new collision need not wait.

Work that changes a manifest must be tried against all other work after each of its edits. Those
trials seldom find anything, so they get the time that is left after the likely ones.
"""

from __future__ import annotations

import os
import time

from repotector.base.packing import last_stored, store
from repotector.base.verdicts import FAIL
from repotector.merge.sides import INTEGRATION, Side
from repotector.merge.trial import Trial
from repotector.operations.merge_check.check import Pairs
from repotector.operations.merge_check.setting import MergeSetting
from repotector.operations.now.need import digest


class Pacer:
    def __init__(self, cache_dir: str, seconds: float) -> None:
        self._file = os.path.join(cache_dir, "pacing")
        self._seconds = seconds
        self.untried = 0
        """How many pairs were left for the next call."""

    def run(self, setting: MergeSetting, pairs: Pairs) -> list[Trial]:
        """The trials that are known or likely to fail, and those of the rest that time allows."""
        sides = {side.root: side for pair in pairs for side in pair}.values()
        state = digest([side.snapshot.to_plain() for side in sides])
        last_state, last = last_stored(self._file)
        stops, failed = last or (0, ())
        # Not every result can be kept, so the time doubles until one call gets through them all.
        stops = stops if last_state == state else 0
        deadline = time.monotonic() + self._seconds * 2**stops

        trials, rest = {}, []
        for ours, theirs in pairs:
            key = ours.root, theirs.root
            if key in failed or _is_likely(setting, ours, theirs):
                trials[key] = setting.trial(ours, theirs)
            else:
                rest.append((ours, theirs))
        for ours, theirs in rest:
            try_it = setting.trial if time.monotonic() < deadline else setting.known_trial
            if trial := try_it(ours, theirs):
                trials[ours.root, theirs.root] = trial

        self.untried = len(pairs) - len(trials)
        failed = [key for key, trial in trials.items() if trial.verdict == FAIL]
        store(self._file, state, (stops + bool(self.untried), failed))
        return [trials[key] for one, other in pairs if (key := (one.root, other.root)) in trials]


def _is_likely(setting: MergeSetting, ours: Side, theirs: Side) -> bool:
    """Whether the two edit one file, or both have footprints narrow enough to go by."""
    if (
        ours.error
        or theirs.error
        or not ours.snapshot.changes.keys().isdisjoint(theirs.snapshot.changes)
    ):
        return True
    footprint_of = setting.footprints.of
    return theirs.kind != INTEGRATION and not (
        footprint_of(ours).is_wide or footprint_of(theirs).is_wide
    )
