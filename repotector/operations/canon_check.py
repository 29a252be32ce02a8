"""The canon gate's part of the worktree's verdict."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

from repotector.base.errors import RepotectorError
from repotector.base.secrets.paths import safe_path
from repotector.base.text import count
from repotector.base.verdicts import EXIT_STATUS
from repotector.gates.builtin.canon import NAME
from repotector.gates.gate import OFF, level_of
from repotector.gates.verdict import Verdict
from repotector.operations.gates.report import finding_lines
from repotector.operations.gates.uncommitted import judge_worktree
from repotector.workspace.workspace import Workspace


class CanonReport(NamedTuple):
    verdict: Verdict
    rules: int
    """How many canon rules are in force."""

    @property
    def exit_status(self) -> int:
        return EXIT_STATUS[self.verdict.outcome]

    def text(self) -> str:
        verdict = self.verdict
        if not self.rules:
            return "verdict: pass (no canon rule is in force; see canonRules in the intent)"
        violations = count(len(verdict.regressions), "new violation")
        lines = [f"verdict: {verdict.outcome} ({violations} of {count(self.rules, 'rule')})"]
        sections = verdict.sections() | {"Known, and not blocking": verdict.debt}
        lines += finding_lines("Regressions", sections.pop("Regressions"))
        for title, findings in sections.items():
            lines += finding_lines(title, findings, limit=5, budget=900)
        return "\n".join(lines)

    def data(self) -> dict[str, Any]:
        return {**self.verdict.data(), "rules": self.rules}


def canon_check(workspace: Workspace, given: Sequence[str] = ()) -> CanonReport:
    """The canon findings in these files and folders.

    By default: all that are new, and the old ones in changed files.
    """
    workspace.require_set_up()
    chosen = {path for each in given for path in _files_at(workspace, each)}
    intent = workspace.intent
    rules = 0 if level_of(NAME, intent) == OFF else len(intent.data["canonRules"])
    if not rules:
        return CanonReport(Verdict([], [], [], [], []), 0)
    verdict = judge_worktree(workspace).verdict.only(lambda finding: finding.gate == NAME)
    if given:
        # A rule that failed elsewhere may have been given up before it reached these files.
        chosen_only = verdict.only(lambda finding: finding.path in chosen)
        return CanonReport(chosen_only._replace(unsure=verdict.unsure), rules)
    debt = [each for each in verdict.debt if each.path in workspace.snapshot.changes]
    return CanonReport(verdict._replace(debt=debt), rules)


def _files_at(workspace: Workspace, given: str) -> list[str]:
    path = workspace.relative(given)
    if workspace.atlas.file(path) or path in workspace.snapshot.changes:
        return [path]
    if inside := workspace.atlas.paths_under(path):
        return inside
    raise RepotectorError(
        f"{safe_path(given)} is not a file that git sees", "check its spelling and .gitignore"
    )
