"""The outcome of trial merges, in words and as data."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from repotector.base.text import (
    count,
    cut_line,
    cut_to_fit,
    fitting,
    one_line,
    shorten,
    show_path,
    some,
)
from repotector.base.verdicts import EXIT_STATUS, FAIL, PASS, UNKNOWN
from repotector.gates.coverage import coverage_lines
from repotector.merge.conflicts import Conflict, Span
from repotector.merge.sides import IDLE_DAYS, Side, Survey
from repotector.merge.trial import Trial
from repotector.operations.merge_check.matrix import matrix_lines
from repotector.operations.merge_check.occupants import Occupants
from repotector.operations.merge_check.other_clones import RemoteVisit
from repotector.operations.result import Verdicts
from repotector.visits.briefing import quoted
from repotector.visits.presence import claim_data, holder_name

if TYPE_CHECKING:
    from repotector.gates.finding import Finding
    from repotector.merge.blame import ExplainedFinding

_BUDGET = 6500
_ROOM_FOR_REMOTE = 1500
_ROOM_FOR_TRIAL = 900
_MOST_HUNKS = 3
_MOST_HUNK_LINES = 6
_MOST_HUNK_CHARACTERS = 4000
_MOST_PLACES = 3
_WORST_FIRST = (FAIL, UNKNOWN, PASS)


class MergeReport(NamedTuple):
    merges: list[Trial]
    occupants: Occupants
    survey: Survey | None = None
    every_pair: bool = False
    remote: Sequence[RemoteVisit] = ()
    checked: Mapping[str, list[str]] = {}
    """For a pass of some work: the languages, under the depth to which references are checked."""

    @property
    def verdict(self) -> str:
        return min((trial.verdict for trial in self.merges), key=_WORST_FIRST.index, default=PASS)

    @property
    def exit_status(self) -> int:
        return EXIT_STATUS[self.verdict]

    def headline(self) -> str:
        verdict = self.verdict
        worst = [trial for trial in self.merges if trial.verdict == verdict]
        names = some([self._title(trial) for trial in worst])
        if self.verdict == FAIL:
            detail = f"{tally(worst)}{': ' if self.every_pair else ' with '}{names}"
        elif self.verdict == UNKNOWN:
            detail = f"could not tell: {worst[0].doubts[0].reason}"
        else:
            scope = f"in {count(len(worst), 'pair')}" if self.every_pair else f"with {names}"
            detail = f"no collisions {scope}"
            detail += f"; {tally(worst)}" if tally(worst) else ""
        shared = {path for each in self.remote for path in each.shared}
        risk = f"; {count(len(shared), 'file')} with unpushed changes elsewhere" if shared else ""
        return f"{self.verdict} ({one_line(detail, 300)}{risk})"

    @property
    def verdicts(self) -> Verdicts:
        return {self._heading(trial): trial.verdict for trial in self.merges}

    def text(self) -> str:
        head = [f"verdict: {self.headline()}"]
        if self.every_pair:
            head += matrix_lines(self.merges)
        ranked = sorted(self.merges, key=lambda trial: _WORST_FIRST.index(trial.verdict))
        notable = [t for t in ranked if t.verdict != PASS or t.warnings or t.notes or t.checks]
        remote = self._remote_lines()
        room = _BUDGET - sum(map(len, head + remote))
        body: list[str] = []
        for number, trial in enumerate(notable):
            # Each gets a share, so that one long list of conflicts does not hide the next trial.
            share = max(room // (len(notable) - number), _ROOM_FOR_TRIAL)
            lines = self._section(trial, min(room, share))
            if len(lines) < 3 and room < _ROOM_FOR_TRIAL:
                body += cut_line(number, len(notable), "merges shown")
                break
            body += lines
            room -= sum(len(line) + 1 for line in lines)
        checked = coverage_lines(self.checked if self.verdict == PASS else {})
        return "\n".join([*head, *body, *remote, *self._footer(), *checked])

    def data(self) -> dict[str, Any]:
        return {
            "verdict": self.verdict,
            "merges": [self._trial_data(trial) for trial in self.merges],
            "checked": self.checked,
            "mergedWorktrees": self.survey.merged if self.survey else 0,
            "idleWorktrees": self.survey.idle if self.survey else 0,
            "otherClones": [each.data() for each in self.remote],
            "notes": [self.occupants.note] if self.occupants.note else [],
        }

    def _remote_lines(self) -> list[str]:
        lines = [line for each in self.remote for line in each.lines()]
        return cut_to_fit(lines, _ROOM_FOR_REMOTE, "lines on other clones")

    def _title(self, trial: Trial) -> str:
        return f"{trial.ours.name} + {trial.target}" if self.every_pair else trial.target

    def _heading(self, trial: Trial) -> str:
        sides = (trial.ours, trial.theirs) if self.every_pair else (trial.theirs,)
        inside = [who for side in sides for who in self.occupants.inside(side.root)]
        title = self._title(trial) + (f" ({some(inside)} inside)" if inside else "")
        return f"{title}: {trial.verdict}"

    def _section(self, trial: Trial, budget: int) -> list[str]:
        items = [
            *(f"  could not tell: {why}{_fix(remedy)}" for why, remedy in trial.doubts),
            *_collisions("regression", trial.regressions),
            *("\n".join(self._conflict_lines(trial, each)) for each in trial.conflicts),
            *("  check " + "\n  ".join(each.lines()) for each in trial.checks),
            *_collisions("warning", trial.warnings),
            *(f"  note: {note}" for note in trial.notes),
        ]
        shown = fitting([shorten(item, max(budget, _ROOM_FOR_TRIAL)) for item in items], budget + 1)
        shown += cut_line(len(shown), len(items), indent="  ")
        return [self._heading(trial), *shown]

    def _conflict_lines(self, trial: Trial, conflict: Conflict) -> Iterator[str]:
        path = show_path(conflict.path)
        if conflict.hunks:
            ranges = some([_range(hunk.ours) for hunk in conflict.hunks], 8)
            yield f"  conflict: {path}:{ranges}"
        else:
            yield f"  conflict: {path} ({conflict.kind}): {conflict.message}"
        for claim in self.occupants.held.get(conflict.path, [])[:_MOST_PLACES]:
            why = f": {quoted(claim.purpose, 120)}" if claim.purpose else ""
            yield f"    held by {holder_name(claim.visit)}{why}"
        for _, theirs in conflict.hunks[:_MOST_HUNKS]:
            if not theirs.lines:
                yield f"    {trial.target} deleted this, at {_range(theirs)}"
                continue
            yield f"    {trial.target} has at {_range(theirs)}:"
            yield from (f"    | {shorten(line, 120)}" for line in theirs.lines[:_MOST_HUNK_LINES])
            yield from cut_line(_MOST_HUNK_LINES, len(theirs.lines), "lines", "", indent="    ")

    def _footer(self) -> Iterator[str]:
        if self.occupants.note:
            yield f"note: {self.occupants.note}"
        if self.survey is None:
            return
        if not self.survey.here.holds_work and not self.every_pair:
            yield "This worktree holds no unmerged work."
        totals = {
            "with nothing to merge": self.survey.merged,
            f"idle for over {IDLE_DAYS} days": self.survey.idle,
        }
        skipped = [f"{count(total, 'worktree')} {why}" for why, total in totals.items() if total]
        if skipped:
            yield f"Not tried: {', '.join(skipped)}."

    def _trial_data(self, trial: Trial) -> dict[str, Any]:
        return {
            "source": trial.ours.name,
            "target": trial.target,
            "verdict": trial.verdict,
            "conflicts": [self._conflict_data(conflict) for conflict in trial.conflicts],
            "regressions": list(map(_finding_data, trial.regressions)),
            "warnings": list(map(_finding_data, trial.warnings)),
            "checks": [each.data() for each in trial.checks],
            "couldNotTell": [doubt._asdict() for doubt in trial.doubts],
            "notes": list(trial.notes),
            "sides": [self._side_data(trial.ours), self._side_data(trial.theirs)],
        }

    def _side_data(self, side: Side) -> dict[str, Any]:
        return {
            "name": side.name,
            "kind": side.kind,
            "worktree": side.root or None,
            "commit": side.snapshot.commit,
            "uncommitted": len(side.snapshot.changes),
            "inside": self.occupants.inside(side.root),
        }

    def _conflict_data(self, conflict: Conflict) -> dict[str, Any]:
        return {
            **conflict._asdict(),
            "hunks": [{"ours": _span_data(a), "theirs": _span_data(b)} for a, b in conflict.hunks],
            "heldBy": list(map(claim_data, self.occupants.held.get(conflict.path, []))),
        }


def tally(trials: Sequence[Trial]) -> str:
    """What the trials found, in words such as `2 conflicts, 1 warning`."""
    numbers = {
        "conflict": sum(len(trial.conflicts) for trial in trials),
        "regression": sum(len(trial.regressions) for trial in trials),
        "failing check": sum(len(trial.failed_checks) for trial in trials),
        "warning": sum(len(trial.warnings) for trial in trials),
    }
    return ", ".join(count(number, noun) for noun, number in numbers.items() if number)


def _range(span: Span) -> str:
    return str(span.start) if span.end == span.start else f"{span.start}-{span.end}"


def _span_data(span: Span) -> dict[str, Any]:
    text = shorten("\n".join(span.lines), _MOST_HUNK_CHARACTERS)
    return {"start": span.start, "end": span.end, "text": text}


def _collisions(label: str, found: Sequence[ExplainedFinding]) -> Iterator[str]:
    """One entry for each explanation, with the places where it shows.

    One collision may affect many files, and is reported once.
    """
    findings: dict[str, list[Finding]] = {}
    for each in found:
        findings.setdefault(each.explanation, []).append(each.finding)
    for explanation, same in findings.items():
        places = "".join(f"\n    {finding.text()}" for finding in same[:_MOST_PLACES])
        places += "".join(cut_line(_MOST_PLACES, len(same), "places", "", indent="\n    "))
        yield f"  {label}: {one_line(explanation, 400)}{places}{_fix(same[0].fix)}"


def _fix(remedy: str) -> str:
    return f"\n    fix: {one_line(remedy, 300)}" if remedy else ""


def _finding_data(explained: ExplainedFinding) -> dict[str, Any]:
    return {
        **explained.finding.data(),
        "message": f"{explained.explanation}: {explained.finding.message}",
        "parties": [action._asdict() for action in explained.actions],
    }
