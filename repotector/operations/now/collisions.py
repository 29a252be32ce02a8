"""Which worktrees collide, from the trial merges of `merge-check --all`."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from repotector.base.text import count
from repotector.base.verdicts import FAIL, PASS
from repotector.git.snapshot import Snapshot
from repotector.merge.sides import INTEGRATION, Side
from repotector.merge.trial import Trial
from repotector.operations.merge_check.check import merge_matrix
from repotector.operations.merge_check.report import MergeReport
from repotector.operations.now.agents import named_with, place_of
from repotector.operations.now.need import COLLISION, Need, command_line, could_not_tell
from repotector.operations.now.pacing import Pacer
from repotector.workspace.workspace import Workspace


class Collisions(NamedTuple):
    report: MergeReport
    untried: int = 0

    @property
    def needs(self) -> list[Need]:
        report = self.report
        found = [self._need(trial) for trial in report.merges if trial.verdict == FAIL]
        doubts = dict.fromkeys(doubt for trial in report.merges for doubt in trial.doubts)
        found += (could_not_tell(*doubt) for doubt in doubts)
        if report.occupants.note:
            found.append(could_not_tell(report.occupants.note, "run `repotector doctor`"))
        return found

    def data(self) -> dict[str, Any]:
        """Of thirty worktrees' 465 trials it lists those that found something. The rest passed."""
        trials = self.report.merges
        notable = [trial for trial in trials if trial.verdict != PASS or trial.warnings]
        listed = self.report._replace(merges=notable).data()["merges"]
        merges = [each | {"places": _places(t)} for each, t in zip(listed, notable, strict=True)]
        for merge, trial in zip(merges, notable, strict=True):
            found = (*trial.regressions, *trial.warnings)
            for shown, each in zip(merge["regressions"] + merge["warnings"], found, strict=True):
                shown["reason"] = each.finding.reason
        progress = {"tried": len(trials), "isPartial": self.untried > 0}
        return {**progress, "merges": merges, "needs": [each.data() for each in self.needs]}

    def _need(self, trial: Trial) -> Need:
        (path, line, detail), *others = _faults(trial)
        step = "tell one of them to give way"
        if trial.theirs.kind == INTEGRATION:
            step = f"have it merge {trial.target}, and mend this"
        fix = trial.regressions[0].finding.fix if trial.regressions else ""
        return Need(
            COLLISION,
            f"{self._name(trial.ours)} collides with {self._name(trial.theirs)}",
            f"{step}: {fix}" if fix else step,
            f"{detail} (and {count(len(others), 'more', 'more')})" if others else detail,
            path,
            line,
            command_line("merge-check", "--all"),
            {"pair": " ".join(_places(trial))},
        )

    def _name(self, side: Side) -> str:
        return named_with(side.name, self.report.occupants.inside(side.root))


def collisions(
    workspace: Workspace, scanned: Mapping[str, Snapshot] = {}, seconds: float = float("inf")
) -> Collisions:
    """The trial merges of the worktrees with each other.

    `scanned` holds, by root, the worktrees that need no new scan. After `seconds`, the trials that
    are unlikely to fail are left for the next call.
    """
    pacer = Pacer(workspace.location.cache_dir, seconds)
    return Collisions(merge_matrix(workspace, scanned=scanned, run=pacer.run), pacer.untried)


def _places(trial: Trial) -> list[str]:
    return [place_of(trial.ours.root), place_of(trial.theirs.root)]


def _faults(trial: Trial) -> Iterator[tuple[str, int, str]]:
    """The path, line and cause of each. Those that git would not report come first."""
    for each in trial.regressions:
        finding = each.finding
        # Of a broken import or reference, what the two sides did says it all.
        outcome = "" if finding.gate.startswith("broken-") else f": {finding.reason}"
        yield finding.path, finding.line, each.explanation + outcome
    for conflict in trial.conflicts:
        if conflict.hunks:
            yield conflict.path, conflict.hunks[0].ours.start, "both changed these lines"
        else:
            yield conflict.path, 0, conflict.message
