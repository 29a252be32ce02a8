"""How many real commits would the default gates have blocked?

    python benchmarks/replay.py REPOSITORY... [--commits 100]

Repotector is set up once, before the oldest commit, and nobody touches the baseline afterwards.
Each commit of the first-parent history is then judged against its parent. Every block is printed.
"""

from __future__ import annotations

import argparse
import json
import statistics
from itertools import pairwise
from pathlib import Path

from common import REPOTECTOR, git, report, run, scratch_clone


def stand_in_for_missing_blobs(clone: Path, commits: int) -> None:
    """A mirror may leave out very large files. They are read as empty."""
    walk = ("rev-list", "--objects", "--missing=print", "--first-parent", f"-{commits + 1}", "HEAD")
    empty = git(clone, "hash-object", "-w", "--stdin")
    for line in git(clone, *walk).splitlines():
        if line.startswith("?"):
            git(clone, "update-ref", f"refs/replace/{line[1:]}", empty)


def replay(source: Path, commits: int) -> float:
    with scratch_clone(source) as clone:
        history = git(clone, "rev-list", "--first-parent", f"-{commits + 1}", "HEAD").split()[::-1]
        stand_in_for_missing_blobs(clone, commits)
        git(clone, "checkout", "--quiet", "--detach", history[0])
        run([REPOTECTOR, "init", "--local"], clone)
        blocked = warned = 0
        for parent, commit in pairwise(history):
            judge = ("gates", "--json", "--base", parent, "--head", commit)
            command = [REPOTECTOR, *judge, "--approved", "protected-paths"]
            answer = json.loads(run(command, clone, ok=(0, 1)))
            blocked += bool(answer["regressions"])
            warned += any(each["gate"] != "protected-paths" for each in answer["warnings"])
            for each in answer["regressions"]:
                print(f"  {commit[:9]} {each['path']}:{each['line']} {each['message']}")
    judged = len(history) - 1
    report(f"{source.name}: of {judged} commits, warned", 100 * warned / judged, "%")
    report(f"{source.name}: of {judged} commits, blocked", 100 * blocked / judged, "%")
    return 100 * blocked / judged


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repositories", nargs="+", type=Path)
    parser.add_argument("--commits", type=int, default=100)
    options = parser.parse_args()
    shares = [replay(source, options.commits) for source in options.repositories]
    report("blocked in the median project", statistics.median(shares), "%", 3)


if __name__ == "__main__":
    main()
