"""Replays merge commits from real histories, and compares `merge-check` with `git merge`.

usage: python benchmarks/real_merges.py [--each N] REPO...

It takes each repository's newest merges in which both sides changed a common file, since no
other merge can conflict in its text. Regressions and warnings are printed, to be read.
"""

from __future__ import annotations

import argparse
import json
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from common import REPOTECTOR, git, report, run, scratch_clone


def contested_merges(clone: Path) -> Iterator[list[str]]:
    for line in git(
        clone, "rev-list", "--merges", "--max-parents=2", "--parents", "HEAD"
    ).splitlines():
        _, ours, theirs = line.split()
        if base := run(["git", "merge-base", ours, theirs], clone, ok=(0, 1)).strip():
            one, other = (
                git(clone, "diff-tree", "-r", "--name-only", base, side).splitlines()
                for side in (ours, theirs)
            )
            if not set(one).isdisjoint(other):
                yield line.split()


def git_conflicts(clone: Path, theirs: str) -> set[str]:
    identity = ("-c", "user.name=Benchmark", "-c", "user.email=benchmark@example.invalid")
    run(["git", *identity, "merge", "--no-commit", "--no-ff", theirs], clone, ok=(0, 1))
    paths = git(clone, "diff", "--name-only", "-z", "--diff-filter=U").split("\0")[:-1]
    git(clone, "reset", "--quiet", "--hard")
    return set(paths)


def replay(clone: Path, merge: str, ours: str, theirs: str) -> Counter[str]:
    git(clone, "checkout", "--quiet", "--force", "--detach", ours)
    answer = run([REPOTECTOR, "merge-check", "--json", theirs], clone, ok=(0, 1, 2))
    (trial,) = json.loads(answer)["merges"]
    found, expected = {each["path"] for each in trial["conflicts"]}, git_conflicts(clone, theirs)
    label = f"{clone.name} {merge[:10]}"
    if found != expected or trial["couldNotTell"]:
        print(f"{label} DIFFERS: {sorted(found ^ expected)} {trial['couldNotTell']}")
    for kind in ("regressions", "warnings"):
        for each in trial[kind]:
            print(
                f"{label} {kind[:-1]} {each['path']}:{each['line']} {each['message']}", flush=True
            )
    return Counter(
        merges=1,
        conflicted=bool(expected),
        verdicts=bool(found) != bool(expected) or bool(trial["couldNotTell"]),
        files=found != expected,
        regressions=len(trial["regressions"]),
        warnings=len(trial["warnings"]),
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repos", nargs="+", type=Path)
    parser.add_argument("--each", type=int, default=30, help="merges a repository")
    options = parser.parse_args()
    total: Counter[str] = Counter()
    for source in options.repos:
        with scratch_clone(source) as clone:
            for commits in islice(contested_merges(clone), options.each):
                total.update(replay(clone, *commits))
    report("replayed", total["merges"], "merges")
    report("conflicted under git merge", total["conflicted"], "merges")
    report("text verdict differs", total["verdicts"], "merges", 0)
    report("conflicted files differ", total["files"], "merges", 0)
    report("merge-only regressions", total["regressions"], "to read")
    report("warnings", total["warnings"], "to read")


if __name__ == "__main__":
    main()
