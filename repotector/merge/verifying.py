"""Runs the project's checks on a trial merge that the gates have passed."""

from __future__ import annotations

from repotector.base.text import one_line
from repotector.base.verdicts import FAIL, PASS, UNKNOWN
from repotector.checks.checker import Checker, Subject
from repotector.checks.failures import new_failures
from repotector.checks.project_check import ProjectCheck
from repotector.checks.results import CheckResult
from repotector.git.private_objects import PrivateObjects
from repotector.merge.sides import FETCHED, WORKTREE
from repotector.merge.trial import Doubt, Trial


def verified(trial: Trial, objects: PrivateObjects, checker: Checker) -> Trial:
    """The trial with the results of the checks. `objects` are those that it was made in."""
    if trial.inputs is None or trial.verdict != PASS:
        return trial
    if objects.stand_ins:
        doubt = Doubt("the checks cannot run: an uncommitted file is too large", "commit it")
        return trial._replace(doubts=[doubt])
    base, ours, theirs = trial.inputs
    if base == ours:
        return trial
    commit = ours if base == theirs else objects.commit([ours, theirs], trial.tree)
    merged = Subject(commit, f"{trial.ours.name} + {trial.target}")
    results = [_result(checker, check, merged, trial) for check in checker.checks]
    doubts = [
        Doubt(f'the check "{one_line(each.check.name)}": {each.reason}', "")
        for each in results
        if each.verdict == UNKNOWN
    ]
    return trial._replace(checks=results, doubts=doubts)


def _result(checker: Checker, check: ProjectCheck, merged: Subject, trial: Trial) -> CheckResult:
    """Between two pieces of unmerged work, only what neither fails alone is a collision."""
    assert trial.inputs
    beside_theirs = checker.judge(check, merged, Subject(trial.inputs.theirs, trial.target))
    if beside_theirs.verdict != FAIL or trial.theirs.kind not in (WORKTREE, FETCHED):
        return beside_theirs
    beside_ours = checker.judge(check, merged, Subject(trial.inputs.ours, trial.ours.name))
    if beside_ours.verdict != FAIL or not beside_ours.new:
        return beside_ours
    only_ours = new_failures(beside_theirs.new, beside_ours.new)
    return beside_theirs.blaming(new_failures(beside_theirs.new, only_ours))
