"""The gates' verdict in words."""

from __future__ import annotations

from collections import Counter
from typing import Any, NamedTuple

from repotector.base.text import count, fitting, one_line, shorten
from repotector.gates.finding import SKIPPED, UNSURE, Finding
from repotector.gates.verdict import EXIT_STATUS, Verdict
from repotector.git.snapshot import Snapshot

_MOST_SHOWN = 12
_MOST_DEBT_SHOWN = 3
_ACCEPT = 'A person can waive a finding with `repotector accept ID --why "..."`.'


class GateReport(NamedTuple):
    verdict: Verdict
    files: int
    fingerprint: str
    notes: tuple[str, ...] = ()
    between: tuple[Snapshot, Snapshot] | None = None
    """The state before the change, and the one that was judged."""

    @property
    def exit_status(self) -> int:
        return EXIT_STATUS[self.verdict.outcome]

    def headline(self) -> str:
        verdict = self.verdict
        found = count(len(verdict.regressions), "regression") if verdict.regressions else ""
        parts = [f"{found or 'no regressions'} in {count(self.files, 'file')}"]
        for findings, noun in (
            (verdict.warnings, "warning"),
            (verdict.debt, "known finding"),
            (verdict.skipped, "skipped file"),
        ):
            if findings:
                parts.append(count(len(findings), noun))
        return f"{verdict.outcome} ({', '.join(parts)})"

    def text(self) -> str:
        verdict = self.verdict
        return "\n".join(
            [
                f"verdict: {self.headline()}",
                *finding_lines("Regressions", verdict.regressions, budget=3600),
                *finding_lines("Could not tell", verdict.unsure, budget=900),
                *finding_lines("Warnings", verdict.warnings, budget=1500),
                *finding_lines("Not looked at", self._skipped_newest_first(), limit=3, budget=600),
                *_debt_lines(verdict.debt),
                *(f"note: {note}" for note in self.notes),
                *([_ACCEPT] if verdict.regressions else []),
            ]
        )

    def _skipped_newest_first(self) -> list[Finding]:
        uncommitted = self.between[1].changes if self.between else {}
        return sorted(self.verdict.skipped, key=lambda finding: finding.path not in uncommitted)

    def data(self) -> dict[str, Any]:
        about = {"files": self.files, "fingerprint": self.fingerprint, "notes": self.notes}
        return {**self.verdict.data(), **about}


def finding_lines(
    title: str, findings: list[Finding], limit: int = _MOST_SHOWN, budget: int = 3600
) -> list[str]:
    if not findings:
        return []
    entries = [shorten(_entry(finding), budget - 1) for finding in each_gate_first(findings, limit)]
    shown = fitting(entries, budget)
    cut = f" ({len(shown)} of {len(findings):,}; --json has all)"
    return [f"{title}{cut if len(shown) < len(findings) else ''}:", *"\n".join(shown).split("\n")]


def each_gate_first(findings: list[Finding], limit: int) -> list[Finding]:
    """So that a hundred broken imports do not hide one leaked key."""
    if len(findings) <= limit:
        return findings
    seen: Counter[str] = Counter()

    def turn(finding: Finding) -> int:
        seen[finding.gate] += 1
        return seen[finding.gate]

    return sorted(findings, key=turn)[:limit]


def _entry(finding: Finding) -> str:
    name = "" if finding.effect in (SKIPPED, UNSURE) else f" (id {finding.id})"
    fix = f"\n    fix: {one_line(finding.fix, 300)}{name}" if finding.fix else name
    return f"  {finding.text()}{fix}"


def _debt_lines(debt: list[Finding]) -> list[str]:
    if not debt:
        return []
    shown = fitting([f"  {each.text()}" for each in each_gate_first(debt, _MOST_DEBT_SHOWN)], 600)
    cut = f" ({len(shown)} of {len(debt):,}; --json has all)" if len(shown) < len(debt) else ""
    return [f"Known debt, which never blocks{cut}:", *shown]
