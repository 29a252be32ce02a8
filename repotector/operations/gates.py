"""Runs the gates, and words their verdict."""

from __future__ import annotations

import json
from typing import Any, NamedTuple

from repotector.base.files import read_inside
from repotector.base.text import count, one_line
from repotector.gates.baseline import BASELINE_PATH, Baseline
from repotector.gates.finding import Finding
from repotector.gates.gate import Policy
from repotector.gates.judge import judge
from repotector.gates.verdict import EXIT_STATUS, Verdict
from repotector.git.history import merge_heads
from repotector.git.snapshot import Snapshot, read_file
from repotector.operations.views import write_view
from repotector.operations.workspace import Workspace

_MOST_SHOWN = 12


class GateReport(NamedTuple):
    verdict: Verdict
    files: int
    fingerprint: str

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
        return "\n".join(
            [
                f"verdict: {self.headline()}",
                *finding_lines("Regressions", self.verdict.regressions),
                *finding_lines("Could not tell", self.verdict.unsure),
                *finding_lines("Warnings", self.verdict.warnings),
                *finding_lines("Not looked at", self.verdict.skipped),
            ]
        )

    def data(self) -> dict[str, Any]:
        return {**self.verdict.data(), "files": self.files, "fingerprint": self.fingerprint}


def finding_lines(title: str, findings: list[Finding], limit: int = _MOST_SHOWN) -> list[str]:
    if not findings:
        return []
    cut = f" ({limit} of {len(findings):,}; --json has all)" if len(findings) > limit else ""
    lines = [f"{title}{cut}:"]
    for finding in findings[:limit]:
        lines.append(f"  {finding.text()}")
        if finding.fix:
            lines.append(f"    fix: {one_line(finding.fix, 300)}")
    return lines


def worktree_policy(workspace: Workspace) -> Policy:
    workspace.require_set_up()
    baseline = Baseline.parse(read_inside(workspace.repo.root, BASELINE_PATH))
    return Policy(workspace.intent, baseline)


def judge_worktree(workspace: Workspace) -> GateReport:
    """The files on disk against the baseline and HEAD. It writes nothing but the cache."""
    repo, policy, atlas = workspace.repo, worktree_policy(workspace), workspace.atlas
    parents = [Snapshot(commit) for commit in (repo.head, *merge_heads(repo))]
    excused = _added_to_baseline(workspace, workspace.snapshot, policy.baseline)
    verdict = judge(workspace.atlases, atlas, parents, policy, excused=excused, whole=True)
    return GateReport(verdict, atlas.file_count, atlas.fingerprint)


def quality_gates(workspace: Workspace) -> GateReport:
    report = judge_worktree(workspace)
    write_view(workspace, "proof.json", json.dumps(report.data(), indent=2) + "\n")
    return report


def _added_to_baseline(workspace: Workspace, candidate: Snapshot, baseline: Baseline) -> Baseline:
    repo = workspace.repo
    committed = read_file(repo, Snapshot(repo.head), BASELINE_PATH)
    if BASELINE_PATH not in candidate.changes:
        # A baseline that git ignores is new for as long as HEAD is where it was taken.
        return baseline if committed is None and baseline.commit == repo.head else Baseline()
    old = Baseline.parse(committed).entries
    added = {key: size for key, size in baseline.entries.items() if old.get(key, ()) != size}
    return Baseline(baseline.commit, added)
