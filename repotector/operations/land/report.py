"""What came of a landing, in words and as data."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from repotector.base.text import count, cut_line, cut_to_fit, one_line, shorten, show_path, some
from repotector.base.verdicts import EXIT_STATUS, FAIL, UNKNOWN, worst
from repotector.checks.results import SKIPPED, CheckResult
from repotector.gates.finding import Finding
from repotector.merge.landing.history import Landed, resolution_text
from repotector.merge.landing.refusals import UNDECIDED, Refusal
from repotector.operations.gates.report import finding_lines

_MOST_PROBLEMS, _MOST_OUTPUT_LINES = 5, 8


class LeftOut(NamedTuple):
    """The uncommitted work in a branch's worktree, which no landing takes."""

    branch: str
    worktree: str
    paths: list[str]


class LandReport(NamedTuple):
    target: str
    before: str
    after: str
    is_dry_run: bool
    already_landed: Sequence[str]
    refused: Sequence[Refusal]
    branches: Sequence[Landed] = ()
    """Those that landed, in their order. In a dry run, those that would if the checks passed."""
    listed_checks: Sequence[str] = ()
    checks: Sequence[CheckResult] = ()
    """The results on the tree that landed."""
    check_runs: int = 0
    """How often a check was started, in whole or for only what failed."""
    warnings: Sequence[Finding] = ()
    left_out: Sequence[LeftOut] = ()
    notes: Sequence[str] = ()

    def refusing(self, refusals: Sequence[Refusal]) -> LandReport:
        return self._replace(refused=[*self.refused, *refusals])

    def has_refused(self, branch: str) -> bool:
        return any(each.branch == branch for each in self.refused)

    def noting(self, *notes: str) -> LandReport:
        return self._replace(notes=[*self.notes, *filter(None, notes)])

    @property
    def landed(self) -> Sequence[Landed]:
        return () if self.is_dry_run else self.branches

    @property
    def verdict(self) -> str:
        return worst(UNKNOWN if each.kind == UNDECIDED else FAIL for each in self.refused)

    @property
    def exit_status(self) -> int:
        return EXIT_STATUS[self.verdict]

    @property
    def undo(self) -> str:
        """One command that takes out all that landed, and keeps whatever came after it."""
        commits = [each.landed_as[:12] for each in reversed(self.landed) if each.landed_as]
        command = next((each.undo for each in self.landed if each.undo), "")
        return " ".join([*command.split()[:-1], *commits])

    def text(self) -> str:
        refusals = ["\n".join(refusal_lines(each)) for each in self.refused]
        return "\n".join(
            [
                f"verdict: {self.verdict} ({self._headline()})",
                *cut_to_fit(refusals, 4500),
                *cut_to_fit(list(self._landed_lines()), 1200),
                *self._check_lines(),
                *finding_lines("Warnings", list(self.warnings), limit=5, budget=600),
                *cut_to_fit(list(map(_left_out_line, self.left_out)), 600),
                *(f"note: {note}" for note in self.notes),
                *([f"undo: {self.undo}"] if self.undo else []),
            ]
        )

    def _headline(self) -> str:
        verb = "would land" if self.is_dry_run else "landed"
        parts = [f"{count(len(self.branches), 'branch', 'branches')} {verb} on {self.target}"]
        return ", ".join(parts + ([f"{len(self.refused):,} refused"] if self.refused else []))

    def _landed_lines(self) -> Iterator[str]:
        for each in self.branches:
            where = f" as {each.landed_as[:12]}" if each.landed_as else ""
            yield f"{'would land' if self.is_dry_run else 'landed'} {each.branch}{where}"
            yield from (f"  {resolution_text(*pair)}" for pair in each.resolved.items())
        yield from (f"{name} has nothing that {self.target} lacks" for name in self.already_landed)

    def _check_lines(self) -> Iterator[str]:
        if not self.branches:
            return
        if not self.listed_checks:
            yield "No checks are set, so only the gates ran. Add `checks` to the intent, or --run."
        elif self.is_dry_run:
            names = some([one_line(name) for name in self.listed_checks], 8)
            yield f"Only the gates ran. A landing also runs: {names}"
        elif all(each.verdict == SKIPPED for each in self.checks):
            yield "No check is about the files that changed, so only the gates ran."
        for result in self.checks:
            headline, *details = result.lines()
            yield from (f"check {headline}", *details)

    def data(self) -> dict[str, Any]:
        return {
            "verdict": self.verdict,
            "target": self.target,
            "before": self.before,
            "after": self.after,
            "dryRun": self.is_dry_run,
            "landed": [each.branch for each in self.landed],
            "plan": [each.data() for each in self.branches],
            "alreadyLanded": list(self.already_landed),
            "refused": [each.data() for each in self.refused],
            "checks": [each.data() for each in self.checks],
            "checkRuns": self.check_runs,
            "warnings": [each.data() for each in self.warnings],
            "leftOut": [each._asdict() for each in self.left_out],
            "notes": list(self.notes),
            "undo": self.undo,
        }


def refusal_lines(refusal: Refusal) -> list[str]:
    """A refusal as a person or the branch's agent is told it."""
    problems = [each.text for each in refusal.problems if each.text not in refusal.reason]
    shown = problems[:_MOST_PROBLEMS]
    output = refusal.output.splitlines()[-_MOST_OUTPUT_LINES:]
    return [
        f"refused {refusal.branch}: {refusal.reason}",
        *(f"  {text}" for text in shown),
        *cut_line(len(shown), len(problems), indent="  "),
        *(f"  | {shorten(line, 200)}" for line in output),
        f"  next: {refusal.remedy}",
    ]


def _left_out_line(work: LeftOut) -> str:
    place = show_path(work.worktree)
    return f"left out: uncommitted work on {work.branch}, in {place}: {some(work.paths)}"
