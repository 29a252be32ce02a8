"""`merge-check` against `git merge`, on the merge commits of real histories."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from benchmarks.common import git, report, run, scratch_clone
from benchmarks.scoring import ask
from benchmarks.subject import Cases

MERGES = 30


def measure(cases: Cases) -> None:
    for subject, _ in cases:
        total: Counter[str] = Counter()
        with scratch_clone(subject.source) as clone:
            for commits in islice(_contested_merges(clone), MERGES):
                total.update(_replay(clone, *commits))
        name = f"{subject.name}: of {total['merges']} merges,"
        report(f"{name} git finds conflicts in", total["conflicted"], "merges")
        report(f"{name} we differ on", total["differing"], "merges", 0)
        report(f"{name} we report", total["regressions"], "regressions")
        report(f"{name} we report", total["warnings"], "warnings")


def _contested_merges(clone: Path) -> Iterator[list[str]]:
    """Those in which both sides changed a common file, since no other can conflict in its text."""
    merges = git(clone, "rev-list", "--merges", "--max-parents=2", "--parents", "HEAD")
    for line in merges.splitlines():
        _, ours, theirs = line.split()
        if base := run(["git", "merge-base", ours, theirs], clone, ok=(0, 1)).strip():
            one, other = (
                git(clone, "diff-tree", "-r", "--name-only", base, side).splitlines()
                for side in (ours, theirs)
            )
            if not set(one).isdisjoint(other):
                yield line.split()


def _git_conflicts(clone: Path, theirs: str) -> set[str]:
    identity = ("-c", "user.name=Benchmark", "-c", "user.email=benchmark@example.invalid")
    run(["git", *identity, "merge", "--no-commit", "--no-ff", theirs], clone, ok=(0, 1))
    paths = git(clone, "diff", "--name-only", "-z", "--diff-filter=U").split("\0")[:-1]
    git(clone, "reset", "--quiet", "--hard")
    return set(paths)


def _replay(clone: Path, merge: str, ours: str, theirs: str) -> Counter[str]:
    git(clone, "checkout", "--quiet", "--force", "--detach", ours)
    (trial,) = ask(clone, "merge-check", theirs, ok=(0, 1, 2))["merges"]
    found, expected = {each["path"] for each in trial["conflicts"]}, _git_conflicts(clone, theirs)
    label, differs = f"  {merge[:10]}", found != expected or bool(trial["couldNotTell"])
    if differs:
        print(f"{label} differs: {sorted(found ^ expected)} {trial['couldNotTell']}")
    for kind in ("regressions", "warnings"):
        for each in trial[kind]:
            print(f"{label} {kind[:-1]} {each['path']}:{each['line']} {each['message']}")
    return Counter(
        merges=1,
        conflicted=bool(expected),
        differing=differs,
        regressions=len(trial["regressions"]),
        warnings=len(trial["warnings"]),
    )
