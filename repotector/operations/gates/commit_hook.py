"""The gates' report for the commit hook, whose shell line goes by the exit status."""

from __future__ import annotations

from typing import Any, NamedTuple

from repotector.base.verdicts import FAIL, PASS, UNKNOWN
from repotector.operations.gates.report import GateReport

# Python exits with 1 when it crashes, so the hook has statuses of its own.
# `install/hook_scripts.py` holds the line that reads them.
BLOCK, PASS_WITH_REMARKS, PARTLY_CHECKED = 10, 11, 12


class CommitReport(NamedTuple):
    report: GateReport

    @property
    def exit_status(self) -> int:
        passed = PASS_WITH_REMARKS if self.report.has_remarks else 0
        return {FAIL: BLOCK, UNKNOWN: PARTLY_CHECKED}.get(self.report.verdict.outcome, passed)

    def text(self) -> str:
        """A commit that goes ahead is told only the remarks on it."""
        report = self.report
        return "\n".join(report.remark_lines()) if report.verdict.outcome == PASS else report.text()

    def data(self) -> dict[str, Any]:
        return self.report.data()
