"""Gives a trial's result without merging, wherever that result is certain."""

from __future__ import annotations

from repotector.merge.footprints import Footprints
from repotector.merge.kept_trials import KeptTrials
from repotector.merge.sides import INTEGRATION, Side
from repotector.merge.trial import Trial, Trials, unmerged_trial


def quickest_trial(
    trials: Trials, footprints: Footprints, kept: KeptTrials, ours: Side, theirs: Side
) -> Trial:
    """The same findings as `trials.run`, but for a merge that was really made to run checks on."""
    if ours.error or theirs.error or ours.unread or not ours.holds_work:
        return trials.run(ours, theirs)
    if known := known_trial(footprints, kept, ours, theirs):
        return known
    trial = trials.run(ours, theirs)
    kept.keep(trial)
    return trial


def known_trial(footprints: Footprints, kept: KeptTrials, ours: Side, theirs: Side) -> Trial | None:
    """The result for two readable sides that hold work, or None if it takes a merge."""
    is_ahead = ours.status and ours.status.fork == theirs.snapshot.commit
    if (theirs.kind == INTEGRATION and is_ahead) or footprints.are_apart(ours, theirs):
        return unmerged_trial(ours, theirs)
    return kept.find(ours, theirs)
