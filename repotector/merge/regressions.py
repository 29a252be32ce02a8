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
from repotector.intent import INTENT_PATH
from repotector.merge.blame import ExplainedFinding, blame
from repotector.merge.inputs import MergeInputs
from repotector.merge.markers import MarkedMerge
from repotector.merge.parties import Party


class MergeFindings(NamedTuple):
    regressions: list[ExplainedFinding]
    warnings: list[ExplainedFinding]
    unsure: list[Finding]
    notes: list[str]


class Examiner:
    """Runs the gates on merges, under one policy."""

    def __init__(self, repo: Repository, origin: Atlas, policy: Policy) -> None:
        """Prepare to judge merges in `repo`, which must see the trial's private objects.

        Every atlas is derived from `origin`, and none is stored.
        """
        self._store = AtlasStore(repo)
        self._origin = origin
        self._policy = policy

    def examine(
        self, inputs: MergeInputs, marked: MarkedMerge, names: tuple[str, str]
    ) -> MergeFindings:
        """What the merge has and neither side has alone, with each side's part in it."""
        parents = [inputs.ours, inputs.theirs]
        derive = self._store.derive
        merged = derive(self._origin, Snapshot(marked.settled(OURS, parents)))
        ours, theirs = (
            Party(name, self._store, merged, commit, inputs.base)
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
            for party in (ours, theirs):
                alone = self._judge(party.atlas, [inputs.base])
                regressions = _not_among(regressions, alone.regressions)
                warnings = _not_among(warnings, alone.regressions + alone.warnings)
        regressions += _not_among(self._under_new_rules(merged, inputs, ours), regressions)
        unread = {*ours.unread_code, *theirs.unread_code, *(each.path for each in verdict.skipped)}
        return MergeFindings(
            blame(regressions, merged, ours, theirs),
            blame(warnings, merged, ours, theirs),
            verdict.unsure,
            [f"not read in full: {some(sorted(unread), 2)}"] if unread else [],
        )

    def _under_new_rules(self, merged: Atlas, inputs: MergeInputs, ours: Party) -> list[Finding]:
        """The findings that our changes cause under rules that the integration branch has added
        since."""
        repo, base = merged.repo, Snapshot(inputs.base)
        new_intent = read_file(repo, Snapshot(inputs.theirs), INTENT_PATH)
        if (
            new_intent != self._policy.intent.source
            or read_file(repo, base, INTENT_PATH) == new_intent
        ):
            return []
        try:
            old_policy = stored_policy(repo, base)
        except RepotectorError:
            old_policy = None
        if old_policy is None:
            return []
        now = self._judge(merged, [inputs.theirs]).regressions
        own = _among(now, self._judge(ours.atlas, [inputs.base]).regressions)
        return _not_among(own, self._judge(ours.atlas, [inputs.base], old_policy).regressions)

    def _judge(self, atlas: Atlas, parents: list[str], policy: Policy | None = None) -> Verdict:
        policy = policy or self._policy
        snapshots = [Snapshot(parent) for parent in parents]
        # A gate that judges an edit, such as one to a protected file, does not bear on a merge.
        gates = active_gates(policy.intent).items()
        of_edits = [name for name, gate in gates if isinstance(gate, ChangeGate) and not gate.since]
        return judge(self._store, atlas, snapshots, policy, without=of_edits)

    def close(self) -> None:
        self._store.close()


def _among(findings: list[Finding], others: list[Finding]) -> list[Finding]:
    identities = {other.identity for other in others}
    return [finding for finding in findings if finding.identity in identities]


def _not_among(findings: list[Finding], others: list[Finding]) -> list[Finding]:
    identities = {other.identity for other in others}
    return [finding for finding in findings if finding.identity not in identities]
