"""One path for every judgement: a finding counts only if the change introduced it."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from repotector.atlas.atlas import Atlas
from repotector.atlas.store import AtlasStore
from repotector.gates.baseline import Baseline
from repotector.gates.finding import SKIPPED, UNSURE, WARNS, Finding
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
    level_of,
)
from repotector.gates.inventory import Inventory
from repotector.gates.references import Floor, Parent
from repotector.gates.verdict import Verdict
from repotector.git.snapshot import Snapshot, diff

_NO_EXCUSES = Baseline()


def judge(
    store: AtlasStore,
    candidate: Atlas,
    parents: Sequence[Snapshot],
    policy: Policy,
    *,
    excused: Baseline = _NO_EXCUSES,
    whole: bool = False,
) -> Verdict:
    """What `candidate` has and none of its `parents` had.

    `excused` is what the change itself added to the baseline. With `whole`, every file is examined
    and an old finding must be in the baseline too; otherwise the cost follows the change.
    """
    scene = Scene(candidate, *policy)
    earlier = [Parent(store, candidate, snapshot, policy) for snapshot in parents]
    inventory = Inventory(store, policy) if whole else None
    floor = Floor(store, candidate, policy, inventory)
    everything = inventory.of(candidate) if inventory else []
    weighed: list[tuple[Finding, int]] = []
    for name, gate in active_gates(policy.intent).items():
        if isinstance(gate, ChangeGate):
            weighed += ((each, REGRESSION) for each in gate.find(_step(scene, earlier)))
            continue
        reach = _reach(gate, candidate, earlier)
        if whole:
            findings = [each for each in everything if each.gate == name]
        else:
            found = gate.find(scene, reach) if reach is None or reach else ()
            findings = [each for each in found if reach is None or each.path in reach]
        reached = {each for each in findings if reach is None or each.path in reach}
        for parent in earlier:
            parent.examine(gate, reached)
        for finding in findings:
            standing = DEBT
            if finding in reached:
                standing = min(gate.weigh(finding, scene, parent, floor) for parent in earlier)
            is_checked = whole and finding.effect not in (SKIPPED, UNSURE)
            if is_checked and gate.weigh(finding, scene, floor, floor) == REGRESSION:
                standing = REGRESSION
            weighed.append((finding, DEBT if _is_excused(finding, excused) else standing))
    return _sorted_out(weighed, policy)


def _reach(gate: StateGate, candidate: Atlas, parents: Sequence[Parent]) -> Paths:
    """Only where it may differ from every parent can the candidate have something new."""
    reaches = (gate.reach(each.atlas, candidate, each.atlas.reconsidered) for each in parents)
    bounded = [set(paths) for paths in reaches if paths is not None]
    return set.intersection(*bounded) if bounded else None


def _step(scene: Scene, parents: Sequence[Parent]) -> Step:
    atlas = scene.atlas
    first, *others = (diff(atlas.repo, each.atlas.snapshot, atlas.snapshot) for each in parents)
    own = {path: first[path] for path in first if all(path in other for other in others)}
    return Step(scene, [parent.atlas for parent in parents], own)


def _is_excused(finding: Finding, excused: Baseline) -> bool:
    if finding.identity not in excused.entries:
        return False
    recorded = excused.entries[finding.identity]
    return recorded is None or finding.size is None or finding.size[1] <= recorded.code


def _sorted_out(weighed: Iterable[tuple[Finding, int]], policy: Policy) -> Verdict:
    verdict = Verdict([], [], [], [], [])
    waived = {waiver["finding"] for waiver in policy.intent.data["accepted"]}
    for finding, standing in sorted(
        weighed, key=lambda pair: (pair[0].path, pair[0].line, pair[0].identity)
    ):
        if finding.effect in (SKIPPED, UNSURE):
            (verdict.skipped if finding.effect == SKIPPED else verdict.unsure).append(finding)
        elif standing == DEBT or (waived and finding.id in waived):
            verdict.debt.append(finding)
        elif standing == WARNING or _only_warns(finding, policy):
            verdict.warnings.append(finding)
        else:
            verdict.regressions.append(finding)
    return verdict


def _only_warns(finding: Finding, policy: Policy) -> bool:
    return finding.effect == WARNS or level_of(finding.gate, policy.intent) == WARN
