"""How many real commits the default gates would have blocked, with no upkeep of the baseline."""

from __future__ import annotations

from itertools import pairwise
from pathlib import Path
from statistics import median

from benchmarks.common import REPOTECTOR, git, report, run, scratch_clone
from benchmarks.scoring import ask, leave_out, percent
from benchmarks.subject import Cases

COMMITS = 100
_WALK = ("--first-parent", f"-{COMMITS + 1}", "HEAD")


def measure(cases: Cases) -> None:
    shares = []
    for subject, _ in cases:
        with scratch_clone(subject.source) as clone:
            history = git(clone, "rev-list", *_WALK).split()[::-1]
            if len(history) > 1:
                shares.append(_replay(clone, history))
            else:
                leave_out(subject, "it has no history")
    if len(shares) > 2:
        report(f"blocked in the median of {len(shares)} projects", median(shares), "%", 3)


def _stand_in_for_missing_blobs(clone: Path) -> None:
    """A mirror may leave out very large files. They are read as empty."""
    empty = git(clone, "hash-object", "-w", "--stdin")
    for line in git(clone, "rev-list", "--objects", "--missing=print", *_WALK).splitlines():
        if line.startswith("?"):
            git(clone, "update-ref", f"refs/replace/{line[1:]}", empty)


def _replay(clone: Path, history: list[str]) -> float:
    """Judges each commit against its parent. Returns the percentage that was blocked."""
    _stand_in_for_missing_blobs(clone)
    git(clone, "checkout", "--quiet", "--detach", history[0])
    run([REPOTECTOR, "init", "--local"], clone)
    blocked = warned = 0
    for parent, commit in pairwise(history):
        answer = ask(
            clone, "gates", "--base", parent, "--head", commit, "--approved=protected-paths"
        )
        blocked += bool(answer["regressions"])
        warned += any(each["gate"] != "protected-paths" for each in answer["warnings"])
        for each in answer["regressions"]:
            print(f"  {commit[:9]} {each['path']}:{each['line']} {each['message']}")
    judged = len(history) - 1
    report(f"{clone.name}: of {judged} commits, warned", percent(warned, judged), "%")
    report(f"{clone.name}: of {judged} commits, blocked", percent(blocked, judged), "%")
    return percent(blocked, judged)
