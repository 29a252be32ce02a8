"""Chooses the branches that are sound together, and says of each other one why it is not."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

from repotector.base.text import some
from repotector.base.verdicts import FAIL, UNKNOWN
from repotector.checks.checker import Checker
from repotector.checks.results import CheckResult
from repotector.merge.landing.candidates import Candidate, lower_first
from repotector.merge.landing.combining import KEPT_BOTH, Combination, Combiner
from repotector.merge.landing.culprits import fewest_guilty, suspicion
from repotector.merge.landing.faults import CheckFault, Fault, GateFault
from repotector.merge.landing.gating import Gatekeeper
from repotector.merge.landing.refusals import APPROVAL, DOUBT_OF_BASE, GATE, UNDECIDED, Refusal


class Selection(NamedTuple):
    combination: Combination
    """The gates, and every check that was asked for, have passed on exactly this."""
    refused: list[Refusal]
    checks: list[CheckResult]


class Selector:
    """Tries all branches together, takes out a culprit, and tries again until the rest pass."""

    def __init__(
        self,
        combiner: Combiner,
        gatekeeper: Gatekeeper,
        checker: Checker | None,
        tell: Callable[[str], None],
    ) -> None:
        """Without a `checker`, only the gates run."""
        self._combiner = combiner
        self._gatekeeper = gatekeeper
        self._checker = checker
        self._tell = tell
        self._order: list[Candidate] = []
        self._refused: dict[Candidate, Refusal] = {}
        self._results: list[CheckResult] = []

    def select(self, candidates: Sequence[Candidate]) -> Selection:
        """Of two branches that clash, the earlier one in `candidates` is chosen."""
        self._order = lower_first(candidates)
        unexplained: CheckFault | None = None
        while True:
            combination = self._combine([c for c in self._order if c not in self._refused])
            fault = self._fault_of(combination, unexplained)
            if fault is None:
                return Selection(combination, self._refusals(combination), self._results)
            unexplained = self._take_out_culprit(fault, combination)

    def _combine(self, branches: Collection[Candidate]) -> Combination:
        return self._combiner.combine([each for each in self._order if each in branches])

    def _fault_of(self, combination: Combination, likely: CheckFault | None) -> Fault | None:
        """The first fault that is found, with the cheapest ways of looking first."""
        self._results = []
        if not combination.steps:
            return None
        if (gated := self._gatekeeper.judge(combination.commit)).objections:
            return GateFault(self._gatekeeper, gated)
        if self._checker is None:
            return None
        if likely and (fault := likely.part_in(combination)):
            return fault
        for check in self._checker.checks:
            result = self._checker.judge(check, combination.subject, combination.base)
            if result.verdict in (FAIL, UNKNOWN):
                return CheckFault(self._checker, result)
            self._results.append(result)
        return None

    def _take_out_culprit(self, fault: Fault, combination: Combination) -> CheckFault | None:
        """Refuses at least one branch. Gives the failures that it does not account for."""
        branches = combination.branches
        is_doubt = isinstance(fault, CheckFault) and fault.kind == UNDECIDED
        if is_doubt and isinstance(own := fault.part_in(self._combine([])), CheckFault):
            self._refuse_all_under(own, branches)
            return None
        if isinstance(fault, GateFault) and self._refuse_all_for_base(fault, branches):
            return None
        if len(branches) > 1:
            self._tell(f"looking for the cause: {fault.summary}")
        weights = suspicion(self._gatekeeper.atlas(combination.commit), fault.paths, branches)
        ranked = lower_first(sorted(branches, key=lambda branch: -weights[branch]))
        parts: dict[frozenset[Candidate], Fault | None] = {frozenset(branches): fault}

        def part_with(chosen: list[Candidate]) -> Fault | None:
            if (key := frozenset(chosen)) not in parts:
                parts[key] = fault.part_in(self._combine(key))
            return parts[key]

        guilty = fewest_guilty(ranked, weights, lambda chosen: part_with(chosen) is not None)
        *others, culprit = sorted(guilty, key=branches.index)
        part = part_with(guilty) or fault
        self._refuse(culprit, self._refusal(culprit, others, part))
        for upper in (each for each in branches if each.is_stacked_on(culprit)):
            # It carries the culprit's commits, but may well be what mends them.
            if part_with([*guilty, upper]):
                self._refuse(upper, _stacked(upper, self._refused[culprit]))
        if isinstance(fault, CheckFault) and isinstance(part, CheckFault):
            return fault.beyond(part)
        return None

    def _refuse(self, branch: Candidate, refusal: Refusal) -> None:
        self._readmit_those_held_by(branch)
        self._refused[branch] = refusal

    def _readmit_those_held_by(self, branch: Candidate) -> None:
        """Those that gave way to this branch get another chance, as do those stacked on them."""
        for other in [each for each, why in self._refused.items() if branch.name in why.others]:
            if self._refused.pop(other, None):
                self._readmit_those_held_by(other)

    def _refuse_all_under(self, fault: CheckFault, branches: list[Candidate]) -> None:
        """Refuses the branches that need a check which gives no answer even without them."""
        base = self._combiner.base.name
        reason = f"{DOUBT_OF_BASE} {base} alone: {fault.summary}"
        remedy = (
            f"{fault.fix} in a fresh checkout of {base}, with a `setup` if it needs files that git "
            "ignores; a branch that mends it can land by itself"
        )
        concerned = [each for each in branches if fault.result.check.is_about(each.paths)]
        for each in concerned or branches:
            refusal = Refusal(each.name, each.commit, UNDECIDED, reason, remedy)
            self._refuse(each, refusal._replace(output=fault.output))

    def _refuse_all_for_base(self, fault: GateFault, branches: list[Candidate]) -> bool:
        """Refuses the branches if the gates have the same doubt without them. False if not."""
        doubts = self._gatekeeper.doubts_of_base if fault.kind == UNDECIDED else ()
        if fault.findings[0].identity not in {each.identity for each in doubts}:
            return False
        base = self._combiner.base.name
        reason = f"{DOUBT_OF_BASE} {base} alone: {fault.summary}"
        remedy = f"mend this on {base}, or land a branch that mends it: {fault.fix}"
        for each in branches:
            self._refuse(each, Refusal(each.name, each.commit, UNDECIDED, reason, remedy))
        return True

    def _refusal(self, culprit: Candidate, others: list[Candidate], fault: Fault) -> Refusal:
        names = [each.name for each in others]
        together = self._combine([*others, culprit])
        reason = f"together with {some(names)}, {fault.summary}" if others else fault.summary
        remedy = f"with {together.base.name} merged into the branch, {fault.fix}"
        problems = fault.problems
        if fault.kind == APPROVAL:
            reason = f"it waits for a person's approval: {reason}"
            approval = f'repotector accept --branch {culprit.commit[:12]} --why "..."'
            remedy = f"undo that, or have a person run `{approval}`"
        elif fault.kind == UNDECIDED:
            reason = f"could not tell: {reason}"
        elif isinstance(fault, GateFault) and fault.kind == GATE and others:
            theirs, ours = self._combine(others).commit, self._combine([culprit]).commit
            sides = (some(names), theirs), (culprit.name, ours)
            causes = self._gatekeeper.explanations(fault.findings, together.commit, sides)
            explained = zip(problems, causes, strict=True)
            problems = [each._replace(text=f"{each.text}: {cause}") for each, cause in explained]
            reason = f"together with {some(names)}, {problems[0].text}"
        kept = [p for step in together.steps for p, by in step.resolved.items() if by == KEPT_BOTH]
        if kept:
            reason += f" (with both sides of a conflict kept in {some(kept)})"
        if isinstance(fault, CheckFault) and (
            note := fault.checker.note_on_packages(culprit.paths)
        ):
            reason += f" ({note})"
        output = fault.output if isinstance(fault, CheckFault) else ""
        return Refusal(
            culprit.name, culprit.commit, fault.kind, reason, remedy, names, problems, output
        )

    def _refusals(self, chosen: Combination) -> list[Refusal]:
        """Why each branch is out, unless a chosen one carries all of its commits."""
        refusals: dict[Candidate, Refusal] = {}
        for place, branch in enumerate(self._order):
            if any(branch.commit in each.commits for each in chosen.branches):
                continue
            earlier = [each for each in self._order[:place] if each in chosen.branches]
            refusals[branch] = self._refused.get(branch) or self._combiner.why_left_out(
                branch, earlier
            )
        return list(refusals.values())


def _stacked(branch: Candidate, beneath: Refusal) -> Refusal:
    then = "merge it into this branch" if beneath.needs_change else "land both"
    return beneath._replace(
        branch=branch.name,
        commit=branch.commit,
        reason=f"it is stacked on {beneath.branch}: {beneath.reason}",
        remedy=f"once {beneath.branch} can land, {then}",
        others=[beneath.branch],
    )
