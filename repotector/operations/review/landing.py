"""Whether a branch would land, from the landing's gates and the checks that have already run."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import closing
from typing import NamedTuple

from repotector.base.text import count, some
from repotector.base.verdicts import FAIL, PASS, UNKNOWN
from repotector.checks.checker import Subject
from repotector.checks.project_check import ProjectCheck, checks_of
from repotector.checks.runs import KeptRuns
from repotector.gates.gate import Policy
from repotector.git.merge_tree import merge_tree, require_merge_tree
from repotector.git.private_objects import PrivateObjects
from repotector.merge.landing.gating import Gated, Gatekeeper, landing_policy
from repotector.operations.review.branch import Branch
from repotector.operations.verify.project_checks import recorded_verdicts

NOT_RUN = "not run"


def named_checks(names: Sequence[str]) -> str:
    """Such as `the check "tests"`, since a bare name reads as part of the sentence."""
    listed = some([f'"{name}"' for name in names])
    return f"the {'check' if len(names) == 1 else 'checks'} {listed}"


class KnownCheck(NamedTuple):
    name: str
    verdict: str
    """PASS, FAIL, UNKNOWN or NOT_RUN, for exactly the files under review."""
    reason: str = ""


class Prospect(NamedTuple):
    """What `land` would make of the branch, with its uncommitted work committed."""

    gated: Gated = Gated()
    conflicts: Sequence[str] = ()
    checks: Sequence[KnownCheck] = ()
    may_resolve: bool = False
    """Whether a merge driver, which a review never runs, could resolve the conflicts."""

    def outcome(self, base: str) -> tuple[str, str]:
        """The verdict, and its reason in words."""
        gated = self.gated
        failed = [each.name for each in self.checks if each.verdict == FAIL]
        conflict = f"it conflicts with {base} in {some(self.conflicts)}"
        refusals = [
            conflict if self.conflicts and not self.may_resolve else "",
            f"the gates find {count(len(gated.regressions), 'regression')}"
            if gated.regressions
            else "",
            f"{named_checks(failed)} failed on these files" if failed else "",
        ]
        if any(refusals):
            return FAIL, f"it would not land: {'; '.join(filter(None, refusals))}"
        if gated.holds:
            held = count(len(gated.holds), "finding")
            return FAIL, f"it would be held until a person approves {held}"
        if self.conflicts:
            return UNKNOWN, f"{conflict}, unless a merge driver resolves that"
        if gated.unsure:
            return UNKNOWN, "the gates could not tell whether it would land"
        unproven = [each.name for each in self.checks if each.verdict != PASS]
        if unproven:
            return (
                PASS,
                f"it passes the gates, and would land if it passes {named_checks(unproven)}",
            )
        return PASS, f"it would land: it passes the gates{' and its checks' if self.checks else ''}"


def prospect_of(branch: Branch) -> Prospect:
    """Whether the branch would land.

    With a conflict, the gates judge the branch by itself, so that findings are still shown.
    """
    policy = landing_policy(branch.repo, branch.base_tip)
    with closing(PrivateObjects(branch.repo)) as objects:
        tip = objects.commit_snapshot(branch.snapshot)
        merged, conflicts = _merged(branch, objects, tip, policy)
        base = str(branch.since.commit) if conflicts else branch.base_tip
        with closing(Gatekeeper(objects.repo, branch.workspace.atlases, base, policy)) as keeper:
            gated = keeper.judge(merged)
        checks = [each for each in checks_of(policy.intent) if each.is_about(branch.changes)]
        trees = [objects.repo.tree_of(each) for each in dict.fromkeys((merged, tip)) if checks]
    has_drivers = bool(conflicts) and bool(branch.repo.subsections("merge", "driver"))
    return Prospect(gated, conflicts, _known_checks(branch, checks, trees), has_drivers)


def _merged(
    branch: Branch, objects: PrivateObjects, tip: str, policy: Policy
) -> tuple[str, list[str]]:
    """The commit that would land, or else `tip` and the files that conflict."""
    base = branch.base_tip
    if branch.fork == base:
        return tip, []
    require_merge_tree(branch.repo)
    ours = objects.commit([base, branch.squashed]) if branch.squashed else base
    merged = merge_tree(objects, ours, tip)
    if not merged.clashes:
        return objects.commit([base, tip], merged.tree), []
    conflicts = list(dict.fromkeys(clash.path for clash in merged.clashes))
    if branch.repo.subsections("merge", "driver"):
        return tip, conflicts
    from repotector.merge.landing.attempt import is_checked
    from repotector.merge.landing.candidates import candidate
    from repotector.merge.landing.combining import Combiner

    checks, subject = checks_of(policy.intent), Subject(base, branch.base.name)
    combiner = Combiner(objects, subject, lambda it, path: is_checked(checks, it, path))
    with closing(combiner):
        combined = combiner.combine([candidate(objects.repo, base, branch.side.name, tip)])
    return (combined.commit, []) if combined.steps else (tip, conflicts)


def _known_checks(branch: Branch, checks: list[ProjectCheck], trees: list[str]) -> list[KnownCheck]:
    """What `verify` or a landing found on these trees. A result for other files never counts."""
    recorded = recorded_verdicts(branch.workspace, checks) if checks else {}
    kept = KeptRuns(branch.repo.location)
    known = []
    for check in checks:
        run = next(filter(None, (kept.find(check, tree) for tree in trees)), None)
        verdict = recorded.get(check.name, NOT_RUN)
        if run and verdict == NOT_RUN:
            # Only a comparison with the base tells a new failure from an old one.
            verdict = PASS if run.has_passed else UNKNOWN
        failure = run.failures[0].text() if run and run.failures and verdict != PASS else ""
        known.append(KnownCheck(check.name, verdict, failure))
    return known
