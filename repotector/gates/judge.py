"""One path for every judgement: a finding counts only if the change introduced it."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from functools import cached_property

from repotector.atlas.atlas import Atlas
from repotector.atlas.store import AtlasStore
from repotector.base.files import is_own_path
from repotector.gates.baseline import COMMITTED_ONLY, Baseline
from repotector.gates.deletions import left_by_deletions
from repotector.gates.finding import BLOCKS, SKIPPED, UNSURE, Finding
from repotector.gates.gate import (
    DEBT,
    REGRESSION,
    WARN,
    WARNING,
    ChangeGate,
    Paths,
    Policy,
    Scene,
    StateGate,
    Step,
    active_gates,
    findings_of,
    is_in_scope,
    is_judged,
    level_of,
)
from repotector.gates.inventory import Inventory
from repotector.gates.references import Floor, Parent
from repotector.gates.verdict import Verdict
from repotector.gates.waivers import Waivers
from repotector.git.snapshot import Snapshot, diff

Weighed = tuple[Finding, int]

_NO_EXCUSES = Baseline()
_DEEPEN = "this shallow clone cannot show whether it is old debt: run `git fetch --unshallow`"


def judge(
    store: AtlasStore,
    candidate: Atlas,
    parents: Sequence[Snapshot],
    policy: Policy,
    *,
    excused: Baseline = _NO_EXCUSES,
    whole: bool = False,
    review: bool = False,
    without: Collection[str] = (),
) -> Verdict:
    """What `candidate` has and none of its `parents` had, by every gate but those in `without`.

    `excused` is what the change itself added to the baseline. With `whole`, every file is examined
    and an old finding must be in the baseline too; otherwise the cost follows the change.
    """
    trial = _Trial(store, candidate, parents, policy, whole=whole, review=review)
    weighed: list[Weighed] = []
    for name, gate in active_gates(policy.intent).items():
        if name not in without:
            weighed += trial.hear(name, gate)
    verdict = Verdict([], [], [], [], [])
    for finding, standing in sorted(weighed, key=lambda pair: _place(pair[0])):
        if finding.effect == SKIPPED:
            verdict.skipped.append(finding)
        elif finding.effect == UNSURE:
            verdict.unsure.append(finding)
        elif standing == DEBT or _is_excused(finding, excused) or finding in trial.waivers:
            verdict.debt.append(finding)
        elif standing == WARNING or not _blocks(finding, policy):
            verdict.warnings.append(finding)
        else:
            verdict.regressions.append(finding)
    return verdict


class _Trial:
    def __init__(
        self,
        store: AtlasStore,
        candidate: Atlas,
        parents: Sequence[Snapshot],
        policy: Policy,
        *,
        whole: bool,
        review: bool,
    ) -> None:
        self._store = store
        self._policy = policy
        self._review = review
        self.waivers = Waivers(candidate, policy.intent.data["accepted"])
        self._scene = Scene(candidate, *policy)
        self._parents = [Parent(store, candidate, snapshot, policy) for snapshot in parents]
        inventory = Inventory(store, policy) if whole else None
        self._floor = Floor(store, candidate, policy, inventory, parents[0].commit)
        self._everything = inventory.of(candidate) if inventory else None

    @cached_property
    def _step(self) -> Step:
        atlas, parents = self._scene.atlas, [parent.atlas for parent in self._parents]
        first, *others = (diff(atlas.repo, each.snapshot, atlas.snapshot) for each in parents)
        own = {path: first[path] for path in first if all(path in other for other in others)}
        return Step(self._scene, parents, own, self._store, self._review)

    def hear(self, name: str, gate: StateGate | ChangeGate) -> Iterator[Weighed]:
        intent = self._policy.intent
        weighed = list(self._hear_state(name, gate)) if isinstance(gate, StateGate) else []
        if of_change := gate.find if isinstance(gate, ChangeGate) else gate.compare:
            reported = {finding.place for finding, standing in weighed if standing != DEBT}
            found = (each for each in of_change(self._step) if each.place not in reported)
            weighed += ((each, REGRESSION) for each in found if is_judged(each, intent))
        if isinstance(gate, StateGate) and self._everything is not None:
            reported = {finding.place for finding, _ in weighed}
            left = left_by_deletions(gate, self._store, self._scene, self._floor.commit)
            weighed += ((each, REGRESSION) for each in left if each.place not in reported)
        for finding, standing in weighed:
            yield finding, min(standing, WARNING) if self._is_anothers(finding) else standing

    def _is_anothers(self, finding: Finding) -> bool:
        """A fault outside the scope is not the team's doing if nothing inside it changed."""
        intent = self._policy.intent
        if is_in_scope(finding.path, intent) or any(
            map(is_own_path, (finding.path, *finding.causes))
        ):
            return False
        changed = (path for parent in self._parents for path in parent.atlas.reconsidered)
        return not any(is_in_scope(path, intent) for path in changed)

    def _hear_state(self, name: str, gate: StateGate) -> Iterator[Weighed]:
        suspects = self._suspects(gate)
        if self._everything is not None:
            found = [each for each in self._everything if each.gate == name]
        else:
            found = findings_of(gate, self._scene, suspects)
        suspected = {each for each in found if suspects is None or each.path in suspects}
        for parent in self._parents:
            parent.examine(gate, suspected)
        for finding in found:
            standing = DEBT
            if finding in suspected:
                weights = (gate.weigh(finding, self._scene, p, self._floor) for p in self._parents)
                standing = min(weights)
            if self._everything is not None:
                yield self._against_floor(gate, finding, standing)
            else:
                yield finding, standing

    def _against_floor(self, gate: StateGate, finding: Finding, standing: int) -> Weighed:
        floor = self._floor
        if standing == REGRESSION or finding.effect in (SKIPPED, UNSURE):
            return finding, standing
        if gate.weigh(finding, self._scene, floor, floor) != REGRESSION:
            return finding, standing
        if not floor.is_blind or floor.has(finding) or not _blocks(finding, self._policy):
            return finding._replace(is_inherited=standing == DEBT), REGRESSION
        if finding in self.waivers:
            return finding, DEBT
        return finding._replace(effect=UNSURE, fix=_DEEPEN), standing

    def _suspects(self, gate: StateGate) -> Paths:
        """Only where it may differ from every parent can the candidate have something new."""
        reach, candidate = gate.suspects or gate.reach, self._scene.atlas
        reaches = (reach(each.atlas, candidate, each.atlas.reconsidered) for each in self._parents)
        bounded = [set(paths) for paths in reaches if paths is not None]
        return set.intersection(*bounded) if bounded else None


def _place(finding: Finding) -> tuple[object, ...]:
    return finding.path, finding.line, finding.identity


def _is_excused(finding: Finding, excused: Baseline) -> bool:
    return finding.gate not in COMMITTED_ONLY and excused.allows(finding.identity, finding.size)


def _blocks(finding: Finding, policy: Policy) -> bool:
    return finding.effect == BLOCKS and level_of(finding.gate, policy.intent) != WARN
