"""What the gates make of a change."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

from repotector.base.verdicts import FAIL, PASS, UNKNOWN
from repotector.gates.finding import Finding


class Verdict(NamedTuple):
    regressions: list[Finding]
    warnings: list[Finding]
    debt: list[Finding]
    """Old findings: all of them for a worktree, otherwise those on the files examined."""
    skipped: list[Finding]
    unsure: list[Finding]

    @property
    def outcome(self) -> str:
        if self.regressions:
            return FAIL
        return UNKNOWN if self.unsure else PASS

    def only(self, is_wanted: Callable[[Finding], bool]) -> Verdict:
        """The verdict on some of the findings."""
        return Verdict._make(list(filter(is_wanted, findings)) for findings in self)

    def with_warnings_for(self, gate: str) -> Verdict:
        """The same, with this gate's regressions as warnings."""
        own = [each for each in self.regressions if each.gate == gate]
        others = [each for each in self.regressions if each.gate != gate]
        return self._replace(regressions=others, warnings=own + self.warnings)

    def sections(self) -> dict[str, list[Finding]]:
        """Each list but the debt, under its heading, the most urgent first."""
        return {
            "Regressions": self.regressions,
            "Could not tell": self.unsure,
            "Warnings": self.warnings,
            "Not looked at": self.skipped,
        }

    def data(self) -> dict[str, Any]:
        lists = {key: [each.data() for each in value] for key, value in self._asdict().items()}
        return {"verdict": self.outcome, **lists}
