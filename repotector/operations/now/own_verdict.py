"""What the gates make of one piece of work alone, uncommitted files included, as `land` would."""

from __future__ import annotations

import os
from collections.abc import Sequence
from contextlib import closing, suppress
from functools import cached_property
from typing import Any, NamedTuple

from repotector.base.errors import CorruptCacheError, RepotectorError
from repotector.base.packing import store, stored
from repotector.base.verdicts import FAIL, PASS, UNKNOWN
from repotector.gates.approval_files import approvals_stamp
from repotector.gates.finding import Finding
from repotector.gates.gate import Policy
from repotector.gates.judge import judge
from repotector.git.snapshot import Snapshot, diff
from repotector.merge.footprints import judging_version
from repotector.merge.landing.gating import Gatekeeper, landing_policy
from repotector.merge.sides import Side
from repotector.operations.gates.report import each_gate_first
from repotector.operations.merge_check.setting import MergeSetting
from repotector.operations.now.need import digest
from repotector.workspace.workspace import Workspace

HELD, NO_WORK = "approval", "none"
_MOST_FINDINGS = 50

Findings = Sequence[dict[str, Any]]


class OwnVerdict(NamedTuple):
    """It holds built-in types only, so that it can be kept."""

    verdict: str
    """PASS, FAIL or UNKNOWN; HELD if all that it lacks is an approval; or NO_WORK."""
    files: Sequence[str] = ()
    """What it changes."""
    failures: int = 0
    regressions: Findings = ()
    """The first of them. `failures` counts them all."""
    holds: Findings = ()
    warnings: Findings = ()
    doubts: Sequence[tuple[str, str]] = ()
    """Each reason why it could not tell, with its remedy."""


class Judge:
    """Keeps each verdict for as long as the files, the policy and the approvals are the same."""

    def __init__(self, workspace: Workspace, setting: MergeSetting) -> None:
        self._workspace = workspace
        self._setting = setting

    def kept(self, side: Side) -> OwnVerdict | None:
        """The verdict, if it takes no judging."""
        if error := side.error or self._setting.integration.error:
            return _undecided(error)
        if not side.holds_work:
            return OwnVerdict(NO_WORK)
        plain = stored(*self._place(side))
        return plain and OwnVerdict(*plain)

    def verdict(self, side: Side) -> OwnVerdict:
        try:
            if known := self.kept(side):
                return known
            found = self._judged(side)
        except CorruptCacheError:
            raise
        except RepotectorError as error:
            return _undecided(error)
        if not found.doubts:
            store(*self._place(side), tuple(found))
        return found

    def of_integration(self) -> Findings:
        """What the integration branch itself has broken since its baseline."""
        side, atlases = self._setting.integration, self._workspace.atlases
        if side.error or not self._policy.source:
            return []
        found: Findings | None = stored(*self._place(side))
        if found is None:
            tip = side.snapshot
            verdict = judge(atlases, atlases.atlas(tip), [tip], self._policy, whole=True)
            found = _listed(verdict.regressions)
            store(*self._place(side), found)
        return found

    def start_of(self, side: Side) -> str:
        """The commit after which the side's unmerged work begins."""
        start = side.status and (side.status.squashed or side.status.fork)
        if not start:
            raise (
                side.error
                or self._setting.integration.error
                or RepotectorError(
                    f"{side.name} shares no commit with {self._setting.integration.name}",
                    "if the clone is shallow, run `git fetch --unshallow`",
                )
            )
        return start

    def commit_of(self, side: Side) -> str:
        """The side as a commit among the setting's private objects."""
        return self._setting.trials.objects.commit_snapshot(side.snapshot)

    def _judged(self, side: Side) -> OwnVerdict:
        workspace, start = self._workspace, self.start_of(side)
        private = self._setting.trials.objects.repo
        with closing(Gatekeeper(private, workspace.atlases, start, self._policy)) as gatekeeper:
            gated = gatekeeper.judge(self.commit_of(side))
        doubts = [(each.text(), each.fix) for each in gated.unsure]
        doubts += ((f"{path} could not be read in {side.name}", "stage it") for path in side.unread)
        outcomes = ((FAIL, gated.regressions), (UNKNOWN, doubts), (HELD, gated.holds))
        return OwnVerdict(
            next((outcome for outcome, found in outcomes if found), PASS),
            sorted(diff(workspace.repo, Snapshot(start), side.snapshot)),
            len(gated.regressions),
            _listed(list(gated.regressions)),
            [each.data() for each in gated.holds],
            _listed([each for each in gated.warnings if not each.is_inherited]),
            doubts[:_MOST_FINDINGS],
        )

    @cached_property
    def _policy(self) -> Policy:
        tip = self._setting.integration.snapshot.commit
        assert tip
        return landing_policy(self._workspace.repo, tip)

    @cached_property
    def _conditions(self) -> str:
        location, on_disk = self._workspace.location, None
        with suppress(RepotectorError):
            if not self._policy.source:
                on_disk = self._policy.intent.data, self._policy.baseline.commit
        tip = self._setting.integration.snapshot.commit
        return digest(judging_version(), tip, on_disk, approvals_stamp(location))

    def _place(self, side: Side) -> tuple[str, str]:
        """A verdict's file and its key. There are 4,096 files at most, and a clash is a miss."""
        folder = os.path.join(self._workspace.location.cache_dir, "verdicts")
        state = side.kind, side.status, side.snapshot.to_plain()
        file = os.path.join(folder, digest(side.root or side.name)[:3])
        return file, digest(self._conditions, state, side.unread)


def _listed(findings: list[Finding]) -> Findings:
    return [each.data() for each in each_gate_first(findings, _MOST_FINDINGS)]


def _undecided(error: RepotectorError) -> OwnVerdict:
    return OwnVerdict(UNKNOWN, doubts=[(error.message, error.hint)])
