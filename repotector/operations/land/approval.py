"""A person approves, in one go, all that a branch is held for."""

from __future__ import annotations

from contextlib import closing, suppress
from typing import Any, NamedTuple

from repotector.base.errors import RepotectorError
from repotector.base.scrubbing import scrubbed_line
from repotector.base.text import cut_to_fit, one_line
from repotector.checks.checker import Subject
from repotector.gates.finding import Finding
from repotector.git.branches import integration_branch
from repotector.git.checkouts import checkouts
from repotector.git.history import fork_point
from repotector.merge.landing.attempt import Attempt
from repotector.merge.landing.candidates import candidate
from repotector.merge.landing.holds import approve_holds
from repotector.operations.land.land import commit_named
from repotector.operations.supervise import note_approval
from repotector.register.backend import RegisterError
from repotector.workspace.workspace import Workspace


class Approved(NamedTuple):
    branch: str
    findings: list[Finding]

    def text(self) -> str:
        if not self.findings:
            return f"Nothing in {self.branch} waits for approval."
        lines = cut_to_fit([f"approved: {finding.text()}" for finding in self.findings], 7000)
        return "\n".join(
            [*lines, "Land it again. A later edit to these files needs a new approval."]
        )

    def data(self) -> dict[str, Any]:
        return {"approved": sorted({finding.data()["path"] for finding in self.findings})}


def approve_branch(workspace: Workspace, branch: str, why: str, seen: str = "") -> Approved:
    """Approves the branch's own edits, which then hold in whatever they are merged with.

    `seen` is the commit that the person was shown. It is refused if the branch has moved since.
    """
    if not (why := scrubbed_line(why, 1000)):
        raise RepotectorError("the reason is empty", "say why, for whoever reads it next")
    repo = workspace.repo
    tip = commit_named(repo, branch)
    if not tip.startswith(seen):
        raise RepotectorError(f"{one_line(branch)} has changed since it was shown", "look again")
    configured = workspace.tolerating_broken_intent().intent.data["integrationBranch"]
    name, base = integration_branch(repo, configured, checkouts(repo)[0].branch)
    with closing(Attempt(repo, workspace.atlases, Subject(base, name))) as attempt:
        brought = candidate(repo, base, one_line(branch), tip)
        merged = attempt.combiner.combine([brought])
        if not merged.steps:
            refusal = attempt.combiner.why_left_out(brought, [])
            raise RepotectorError(refusal.reason, refusal.remedy)
        holds = list(attempt.gatekeeper.judge(merged.commit).holds)
        # The merged content is among private objects, and is gone when the attempt ends.
        for before, after in ((fork_point(repo, base, tip), tip), (base, merged.commit)):
            approve_holds(attempt.private, holds, before, after, why)
    if holds:
        for each in _branches_meant(workspace, branch, tip):
            note_approval(workspace, each, why)
    return Approved(one_line(branch), holds)


def _branches_meant(workspace: Workspace, name: str, tip: str) -> list[str]:
    """The branches that a name stands for, since a refusal's command names only the commit."""
    repo = workspace.repo
    if repo.find_commit(f"refs/heads/{name}"):
        return [name]
    found = [
        each.branch
        for each in checkouts(repo)
        if each.branch and repo.find_commit(f"refs/heads/{each.branch}") == tip
    ]
    with suppress(RegisterError):
        found += (each.branch for each in workspace.register.queue.entries() if each.commit == tip)
    return list(dict.fromkeys(found)) or [name]
