"""The findings that a person has waived in the intent."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from repotector.atlas.atlas import Atlas
from repotector.gates.finding import Finding, identity_id
from repotector.git.file_history import first_commit_with
from repotector.git.renames import find_renames, trace_renames
from repotector.git.snapshot import Snapshot
from repotector.intent import INTENT_PATH
from repotector.intent.intent import Intent

if TYPE_CHECKING:
    from repotector.intent.schema import Waiver


class Waivers:
    """The waived findings. `finding in waivers` holds even if its file has been renamed since."""

    def __init__(self, atlas: Atlas, waivers: Iterable[Waiver]) -> None:
        self._atlas = atlas
        self._waivers = {waiver["finding"]: waiver for waiver in waivers}
        self._renames: dict[str, dict[str, str]] = {}

    def __contains__(self, finding: Finding) -> bool:
        return finding.id in self._waivers or any(
            identity_id(finding.identity_before(self._renames_since(name))) == name
            for name, waiver in self._waivers.items()
            if self._may_have_moved(waiver, finding)
        )

    def _may_have_moved(self, waiver: Waiver, finding: Finding) -> bool:
        """Whether the waiver may be for this finding under an earlier name.

        Either the waiver's file is gone, or it is this file and what it imports may have moved.
        """
        path = waiver.get("path", "")
        is_alike = waiver.get("gate", finding.gate) == finding.gate
        return is_alike and (path == finding.path or self._atlas.file(path) is None)

    def _renames_since(self, name: str) -> dict[str, str]:
        if name not in self._renames:
            repo, now = self._atlas.repo, self._atlas.snapshot
            granted = now.commit and first_commit_with(repo, now.commit, INTENT_PATH, name)
            self._renames[name] = (
                trace_renames(repo, granted, now)
                if granted
                else find_renames(repo, Snapshot(now.commit), now)
            )
        return self._renames[name]


def with_waivers(intent: Intent, waivers: Iterable[Waiver]) -> Intent:
    """A copy of the intent that also holds these waivers."""
    from copy import copy

    extended = copy(intent)
    extended.data = {**intent.data, "accepted": [*intent.data["accepted"], *waivers]}
    return extended
