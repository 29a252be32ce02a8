"""The gates' verdict in words."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Mapping
from typing import Any, NamedTuple

from repotector.atlas.atlas import Atlas
from repotector.base.secrets import redact
from repotector.base.text import (
    count,
    cut_heading,
    fitting,
    one_line,
    shorten,
)
from repotector.base.verdicts import EXIT_STATUS, PASS
from repotector.gates.broken_policy import is_about_broken_policy
from repotector.gates.coverage import coverage_lines, depths_checked
from repotector.gates.finding import SKIPPED, UNSURE, Finding
from repotector.gates.verdict import Verdict
from repotector.git.snapshot import Snapshot
from repotector.intent.intent import Intent

PROTECTED_PATHS, POLICY = "protected-paths", "policy"

_MOST_SHOWN = 12
_ACCEPT = 'A person can waive a finding with `repotector accept ID --why "..."`.'


class GateReport(NamedTuple):
    verdict: Verdict
    files: int
    fingerprint: str
    before: Snapshot
    after: Snapshot
    """The state that was judged."""
    checked: Mapping[str, list[str]]
    """The repository's languages, under the depth to which their references are checked."""
    notes: tuple[str, ...] = ()

    @classmethod
    def of(cls, verdict: Verdict, before: Snapshot, judged: Atlas, intent: Intent) -> GateReport:
        checked = depths_checked(judged, intent)
        return cls(verdict, judged.file_count, judged.fingerprint, before, judged.snapshot, checked)

    def with_approval(self, gates: Collection[str]) -> GateReport:
        """The same, with the regressions of these gates turned into warnings."""
        verdict = self.verdict

        def is_approved(finding: Finding) -> bool:
            return finding.gate in gates and not is_about_broken_policy(finding)

        approved = [
            finding._replace(message=f"{finding.message} (approved)", fix="")
            for finding in filter(is_approved, verdict.regressions)
        ]
        left = [finding for finding in verdict.regressions if not is_approved(finding)]
        verdict = verdict._replace(regressions=left, warnings=approved + verdict.warnings)
        return self._replace(verdict=verdict)

    @property
    def exit_status(self) -> int:
        return EXIT_STATUS[self.verdict.outcome]

    def headline(self) -> str:
        verdict = self.verdict
        found = count(len(verdict.regressions), "regression") if verdict.regressions else ""
        totals = {
            "warning": len(verdict.warnings),
            "known finding": len(verdict.debt),
            "skipped file": len({finding.path for finding in verdict.skipped}),
        }
        parts = [f"{found or 'no regressions'} in {count(self.files, 'file')}"]
        parts += (count(total, noun) for noun, total in totals.items() if total)
        return f"{verdict.outcome} ({', '.join(parts)})"

    @property
    def policy_fault(self) -> str:
        """What is wrong with the intent or the baseline, if anything."""
        found = (each for section in self.verdict.sections().values() for each in section)
        return next((each.reason for each in found if is_about_broken_policy(each)), "")

    def text(self) -> str:
        """What fails, and what this change caused. Older findings are only counted."""
        verdict = self.verdict
        warnings, skipped = self._remarks()
        has_more = verdict.debt or (warnings, skipped) != (verdict.warnings, verdict.skipped)
        return "\n".join(
            [
                f"verdict: {self.headline()}{'; `gates --all` lists them' if has_more else ''}",
                *finding_lines("Regressions", verdict.regressions, budget=3600),
                *finding_lines("Could not tell", verdict.unsure, budget=900),
                *finding_lines("Warnings", warnings, budget=1500),
                *finding_lines("Not looked at", skipped, limit=3, budget=600),
                *(f"note: {note}" for note in self.notes),
                *coverage_lines(self.checked if verdict.outcome == PASS else {}),
                *([_ACCEPT] if any(map(_is_waivable, verdict.regressions)) else []),
            ]
        )

    def full_text(self) -> str:
        """Every finding, old ones too."""
        sections = self.verdict.sections() | {"Known debt, which never blocks": self.verdict.debt}
        lines = [f"verdict: {self.headline()}"]
        for title, findings in sections.items():
            lines += [f"{title}:", *map(_entry, findings)] if findings else []
        return "\n".join([*lines, *(f"note: {note}" for note in self.notes)])

    @property
    def has_remarks(self) -> bool:
        """Whether there is something to tell the author, even of a change that passes."""
        return any(self._remarks())

    def remark_lines(self) -> list[str]:
        """The remarks alone, for a place where nothing else says who is speaking."""
        warnings, skipped = self._remarks()
        return [
            *finding_lines("Warnings from Repotector", warnings, budget=1500),
            *finding_lines("Not looked at by Repotector", skipped, limit=3, budget=600),
        ]

    def _remarks(self) -> tuple[list[Finding], list[Finding]]:
        """The warnings that this change caused, and the changed files that were not read."""
        warnings = [each for each in self.verdict.warnings if not each.is_inherited]
        return warnings, list(filter(self._is_changed, self.verdict.skipped))

    def _is_changed(self, finding: Finding) -> bool:
        """Whether the finding's file was changed.

        For a branch it always was, since no other is examined.
        """
        is_uncommitted = finding.path in self.after.changes or finding.path in self.after.opaque
        return self.before.commit != self.after.commit or is_uncommitted

    def data(self) -> dict[str, Any]:
        about = {"files": self.files, "fingerprint": self.fingerprint, "notes": self.notes}
        return {**self.verdict.data(), **about, "checked": self.checked}


def finding_lines(
    title: str, findings: list[Finding], limit: int = _MOST_SHOWN, budget: int = 3600
) -> list[str]:
    """A heading and the first findings, within `limit` of them and `budget` characters."""
    if not findings:
        return []
    entries = [shorten(_entry(finding), budget - 1) for finding in each_gate_first(findings, limit)]
    shown = fitting(entries, budget)
    return [cut_heading(title, len(shown), len(findings)), *"\n".join(shown).split("\n")]


def each_gate_first(findings: list[Finding], limit: int) -> list[Finding]:
    """At most `limit`, one of each gate in turn, so that many of a kind hide no other."""
    if len(findings) <= limit:
        return findings
    seen: Counter[str] = Counter()

    def turn(finding: Finding) -> int:
        seen[finding.gate] += 1
        return seen[finding.gate]

    return sorted(findings, key=turn)[:limit]


def _entry(finding: Finding) -> str:
    name = "" if finding.effect in (SKIPPED, UNSURE) else f" (id {finding.id})"
    fix = f"\n    fix: {one_line(redact(finding.fix), 300)}{name}" if finding.fix else name
    return f"  {finding.text()}{' (already committed)' if finding.is_inherited else ''}{fix}"


def _is_waivable(finding: Finding) -> bool:
    """Whether a waiver can excuse the finding.

    The others need an approval, as their fix explains.
    """
    return finding.gate not in (PROTECTED_PATHS, POLICY)
