"""What came of a check, in words and as data."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from repotector.base.text import one_line, shorten
from repotector.base.verdicts import FAIL, PASS, UNKNOWN
from repotector.checks.failures import Failure
from repotector.checks.project_check import ProjectCheck
from repotector.checks.runs import Run

SKIPPED = "skipped"
_MOST_FAILURES_SHOWN, _MOST_LINES_SHOWN, _MOST_FAILURES_LISTED = 8, 12, 200


class CheckResult(NamedTuple):
    check: ProjectCheck
    verdict: str
    """PASS, FAIL, UNKNOWN or SKIPPED."""
    reason: str
    run: Run | None = None
    new: Sequence[Failure] = ()
    flaky: Sequence[Failure] = ()
    notes: Sequence[str] = ()
    narrowed: ProjectCheck | None = None
    """A quicker check that is known to show the same failures."""

    def blaming(self, failures: Sequence[Failure]) -> CheckResult:
        """This result if just these failures are new. With none, it is a pass."""
        if not failures:
            return self._replace(verdict=PASS, reason="nothing new fails", new=())
        more = f", and {len(failures) - 1:,} more" if len(failures) > 1 else ""
        return self._replace(verdict=FAIL, reason=failures[0].text() + more, new=failures)

    def headline(self) -> str:
        word = "could not tell" if self.verdict == UNKNOWN else self.verdict
        took = self.run and (
            "known for this tree" if self.run.is_kept else f"{self.run.seconds:g} s"
        )
        reason = f": {one_line(self.reason, 400)}" if self.reason else ""
        return f"{one_line(self.check.name)}: {word}{f' ({took})' if took else ''}{reason}"

    def lines(self) -> Iterator[str]:
        """The headline, which names the first new failure, and what else is worth a look."""
        yield self.headline()
        yield from (f"  {each.text()}" for each in self.new[1:_MOST_FAILURES_SHOWN])
        yield from (f"  flaky: {each.text()}" for each in self.flaky[:_MOST_FAILURES_SHOWN])
        yield from (f"  note: {note}" for note in self.notes)
        if self.run and self.verdict in (FAIL, UNKNOWN) and not self.new:
            last = self.run.output.splitlines()[-_MOST_LINES_SHOWN:]
            yield from (f"  | {shorten(line, 200)}" for line in last)

    def data(self) -> dict[str, Any]:
        return {
            "name": self.check.name,
            "run": self.check.run,
            "verdict": self.verdict,
            "reason": self.reason,
            "failures": [each._asdict() for each in self.new[:_MOST_FAILURES_LISTED]],
            "flaky": [each._asdict() for each in self.flaky[:_MOST_FAILURES_LISTED]],
            "notes": list(self.notes),
            "seconds": self.run.seconds if self.run else 0,
            "kept": bool(self.run and self.run.is_kept),
            "output": self.run.output if self.run and self.verdict != PASS else "",
        }
