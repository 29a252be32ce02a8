"""The results of earlier trial merges, kept by the files of their two sides."""

from __future__ import annotations

import hashlib
import os
from typing import Any

from repotector.base.files import read_optional
from repotector.base.packing import store, stored
from repotector.git.policy_files import read_policy_file
from repotector.git.repository import Repository
from repotector.intent import INTENT_PATH
from repotector.merge.conflicts import Conflict, Hunk, Span
from repotector.merge.footprints import judging_version
from repotector.merge.sides import Side
from repotector.merge.trial import Trial


class KeptTrials:
    def __init__(self, repo: Repository, integration: str | None) -> None:
        """A result holds for as long as the policy and git's way of merging are the same."""
        self._folder = os.path.join(repo.location.cache_dir, "trials")
        settings = [it for it in repo.config.items() if it[0].startswith(("merge.", "diff."))]
        attributes = read_optional(os.path.join(repo.location.common_dir, "info", "attributes"))
        own_intent = read_policy_file(repo.location, INTENT_PATH)
        self._conditions = integration, settings, attributes, own_intent

    def find(self, ours: Side, theirs: Side) -> Trial | None:
        key, file = self._place(ours, theirs)
        plain = stored(file, key)
        if plain is None:
            return None
        conflicts, regressions, warnings, notes = plain
        found = [list(map(_explained, each)) for each in (regressions, warnings)]
        return Trial(ours, theirs, list(map(_conflict, conflicts)), found[0], found[1], (), notes)

    def keep(self, trial: Trial) -> None:
        """One that could not tell is not kept, as its cause may lie outside the two sides."""
        if not trial.doubts:
            key, file = self._place(trial.ours, trial.theirs)
            store(
                file, key, _plain((trial.conflicts, trial.regressions, trial.warnings, trial.notes))
            )

    def _place(self, *sides: Side) -> tuple[str, str]:
        """A trial's key and its file. There are 4,096 files at most, and a clash is only a miss."""
        states = [(s.name, s.kind, s.status, s.snapshot.to_plain(), s.unread) for s in sides]
        key = hashlib.sha256(ascii((judging_version(), self._conditions, states)).encode())
        return key.hexdigest(), os.path.join(self._folder, key.hexdigest()[:3])


def _plain(value: Any) -> Any:
    """The value with its named tuples as plain ones."""
    if isinstance(value, tuple):
        return tuple(map(_plain, value))
    return list(map(_plain, value)) if isinstance(value, list) else value


def _conflict(plain: Any) -> Conflict:
    *fields, hunks = plain
    return Conflict._make((*fields, [Hunk(Span(*ours), Span(*theirs)) for ours, theirs in hunks]))


def _explained(plain: Any) -> Any:
    from repotector.gates.finding import Finding
    from repotector.merge.blame import Action, ExplainedFinding

    finding, (first, second) = plain
    return ExplainedFinding(Finding(*finding), (Action(*first), Action(*second)))
