"""All that a review found, before it is put into words."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from repotector.base.verdicts import PASS
from repotector.gates.finding import Finding
from repotector.operations.review.authors import Authorship
from repotector.operations.review.code_changes import CodeChanges
from repotector.operations.review.decisions import Decision
from repotector.operations.review.landing import Prospect
from repotector.operations.review.neighbours import Collision

MOVED = "moved"
WEAKENED, GUARDED = ("weakened-checks",), ("protected-paths", "policy")


class ChangedFile(NamedTuple):
    path: str
    change: str
    """`added`, `edited`, `removed` or MOVED."""
    kind: str
    uncommitted: bool


class Findings(NamedTuple):
    branch: str
    base: str
    commit: str
    since: str
    """The commit that the changes are counted from."""
    worktree: str
    commits: Sequence[str] = ()
    """Their subjects, oldest first."""
    files: Sequence[ChangedFile] = ()
    prospect: Prospect = Prospect()
    authorship: Authorship = Authorship()
    code: CodeChanges = CodeChanges()
    decisions: Sequence[Decision] = ()
    collisions: Sequence[Collision] = ()
    incomplete: Sequence[str] = ()

    @property
    def outcome(self) -> tuple[str, str]:
        """The verdict, and its reason in words."""
        if not (self.files or self.incomplete):
            return PASS, f"nothing to review: {self.base} has all of it"
        return self.prospect.outcome(self.base)

    @property
    def uncommitted(self) -> list[str]:
        return [file.path for file in self.files if file.uncommitted]

    def of_gates(self, gates: Sequence[str]) -> list[Finding]:
        """What these gates found, whether or not a person has approved it."""
        gated = self.prospect.gated
        found = (*gated.regressions, *gated.holds, *gated.warnings, *gated.approved)
        return [finding for finding in found if finding.gate in gates]
