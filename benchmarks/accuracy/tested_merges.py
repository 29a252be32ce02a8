"""`merge-check` on real Java merges that git made cleanly, against the outcome of their tests.

The outcomes are those of Schesch, Featherman, Yang, Roberts and Ernst, "Evaluation of Version
Control Merge Tools" (ASE 2024). Set `outcomes` to a checkout of their MIT-licensed repository,
benedikt-schesch/AST-Merging-Evaluation. Both parents of each merge pass their tests.
"""

from __future__ import annotations

import csv
from collections import Counter
from pathlib import Path

from benchmarks.common import git, report, scratch_clone
from benchmarks.history import stand_in_for_missing_blobs
from benchmarks.scoring import leave_out
from benchmarks.subject import Cases
from repotector.operations.merge_check.check import merge_check
from repotector.workspace.workspace import Workspace

_OUTCOMES = {"Tests_failed": "failing", "Tests_passed": "passing"}


def measure(cases: Cases) -> None:
    total: Counter[str] = Counter()
    for subject, settings in cases:
        if "outcomes" not in settings:
            leave_out(subject, "`outcomes` is not set")
            continue
        merges = _merges(Path(settings["outcomes"]), subject.name)
        wanted = [each for each in merges if each[0] in settings.get("kinds", _OUTCOMES.values())]
        with scratch_clone(subject.source) as clone:
            commits = set(git(clone, "rev-list", "--all").split())
            present = [each for each in wanted if commits.issuperset(each[2:])]
            total["absent"] += len(wanted) - len(present)
            parents = [commit for each in present for commit in each[2:]]
            if parents:
                stand_in_for_missing_blobs(clone, ("--no-walk", *parents))
            for outcome, merge, ours, theirs in present:
                verdict, reason = _check(clone, ours, theirs)
                total.update([outcome, f"{outcome} {verdict}"])
                print(f"  {subject.name} {merge[:9]} {outcome}: {verdict} {reason}", flush=True)
    report(f"of {total['failing']} that fail their tests, we fail", total["failing fail"], "merges")
    report(f"of {total['passing']} that pass, we fail", total["passing fail"], "merges", 0)
    report("we cannot tell of", total["failing unknown"] + total["passing unknown"], "merges")
    report("left out, as the repository lacks a parent", total["absent"], "merges")


def _merges(outcomes: Path, name: str) -> list[tuple[str, str, str, str]]:
    """The outcome, the merge commit and its parents, for the repository of this name."""
    merges = []
    for table in outcomes.glob(f"results/combined/merges_tested/*/{name.lower()}.csv"):
        with table.open(encoding="utf-8", newline="") as file:
            merges += [
                (_OUTCOMES[row["gitmerge_ort"]], row["merge"], row["left"], row["right"])
                for row in csv.DictReader(file)
                if row.get("gitmerge_ort") in _OUTCOMES
            ]
    return list(dict.fromkeys(merges))


def _check(clone: Path, ours: str, theirs: str) -> tuple[str, str]:
    git(clone, "checkout", "--quiet", "--force", "--detach", ours)
    with Workspace(str(clone)) as workspace:
        (trial,) = merge_check(workspace, theirs).merges
    reasons = [
        *(f"conflict in {each.path}" for each in trial.conflicts),
        *(each.finding.text() for each in trial.regressions),
        *map(str, trial.doubts),
    ]
    return trial.verdict, "; ".join(reasons[:2])
