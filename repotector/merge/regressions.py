"""Runs the gates on a merge, and keeps what neither side has alone."""

from __future__ import annotations

from typing import NamedTuple

from repotector.atlas.atlas import Atlas
from repotector.atlas.store import AtlasStore
from repotector.base.errors import RepotectorError
from repotector.base.text import some
from repotector.gates.finding import Finding
from repotector.gates.gate import ChangeGate, Policy, active_gates
from repotector.gates.judge import judge
from repotector.gates.policies import stored_policy
from repotector.gates.verdict import Verdict
from repotector.git.merge_tree import OURS, THEIRS
from repotector.git.repository import Repository
from repotector.git.snapshot import Snapshot, read_file
from repotector.intent.intent import INTENT_PATH
from repotector.merge.blame import Blamed, blame
from repotector.merge.markers import MarkedMerge
from repotector.merge.meeting import Meeting
from repotector.merge.parties import Party
from repotector.merge.signatures import signature_warnings


class Examined(NamedTuple):
    regressions: list[Blamed]
    warnings: list[Blamed]
    unsure: list[Finding]
    notes: list[str]


class Examiner:
    def __init__(self, repo: Repository, origin: Atlas, policy: Policy) -> None:
        """`repo` sees the private objects. Every atlas is derived from `origin`, and not stored."""
        self._store = AtlasStore(repo)
        self._origin = origin
        self._policy = policy

    def examine(self, meeting: Meeting, marked: MarkedMerge, names: tuple[str, str]) -> Examined:
        parents = [meeting.ours, meeting.theirs]
        derive = self._store.derive
        merged = derive(self._origin, Snapshot(marked.settled(OURS, parents)))
        ours, theirs = (
            Party(name, self._store, merged, commit, meeting.base)
            for name, commit in zip(names, parents, strict=True)
        )
        verdict = self._judge(merged, parents)
        regressions, warnings = verdict.regressions, verdict.warnings
        if marked.merged.clashes and (regressions or warnings):
            # What depends on how a conflict is settled may never come about.
            other = self._judge(derive(merged, Snapshot(marked.settled(THEIRS, parents))), parents)
            regressions = _among(regressions, other.regressions)
            warnings = _among(warnings, other.warnings + other.regressions)
        if any(finding.size for finding in regressions + warnings):
            # A file that is too large on one side alone still counts as worse once it has grown.
            alone = [self._judge(party.atlas, [meeting.base]) for party in (ours, theirs)]
            blocked = [finding for each in alone for finding in each.regressions]
            regressions = _not_among(regressions, blocked)
            warnings = _not_among(warnings, blocked + [f for each in alone for f in each.warnings])
        regressions += _not_among(self._under_new_rules(merged, meeting, ours), regressions)
        uses = signature_warnings(merged, ours, theirs, self._policy.intent.excluded)
        told = {(finding.path, finding.subject) for finding in regressions + warnings}
        unread = sorted(
            {path for party in (ours, theirs) for path in party.unread_code}
            | {finding.path for finding in verdict.skipped}
        )
        return Examined(
            blame(regressions, merged, ours, theirs),
            blame(warnings, merged, ours, theirs)
            + [use for use in uses if (use.finding.path, use.finding.subject) not in told],
            verdict.unsure,
            [f"not read in full: {some(unread, 2)}"] if unread else [],
        )

    def _under_new_rules(self, merged: Atlas, meeting: Meeting, ours: Party) -> list[Finding]:
        """What our changes break of the rules that the integration branch has gained since."""
        repo, base = merged.repo, Snapshot(meeting.base)
        brought = read_file(repo, Snapshot(meeting.theirs), INTENT_PATH)
        if brought != self._policy.intent.source or read_file(repo, base, INTENT_PATH) == brought:
            return []
        try:
            known = stored_policy(repo, base)
        except RepotectorError:
            known = None
        if known is None:
            return []
        now = self._judge(merged, [meeting.theirs]).regressions
        own = _among(now, self._judge(ours.atlas, [meeting.base]).regressions)
        return _not_among(own, self._judge(ours.atlas, [meeting.base], known).regressions)

    def _judge(self, atlas: Atlas, parents: list[str], policy: Policy | None = None) -> Verdict:
        policy, snapshots = policy or self._policy, [Snapshot(parent) for parent in parents]
        # A gate that judges an edit, such as one to a protected file, does not bear on a merge.
        gates = active_gates(policy.intent).items()
        of_edits = [name for name, gate in gates if isinstance(gate, ChangeGate)]
        return judge(self._store, atlas, snapshots, policy, without=of_edits)

    def close(self) -> None:
        self._store.close()


def _among(findings: list[Finding], others: list[Finding]) -> list[Finding]:
    identities = {other.identity for other in others}
    return [finding for finding in findings if finding.identity in identities]


def _not_among(findings: list[Finding], others: list[Finding]) -> list[Finding]:
    identities = {other.identity for other in others}
    return [finding for finding in findings if finding.identity not in identities]
