"""Scores the blast radius of symbols against what a compiler or a test run says.

    python benchmarks/blast_accuracy.py users REPOSITORY REFERENCES.json
    python benchmarks/blast_accuracy.py tests REPOSITORY EXECUTING.json

`typescript_references.cjs` and `jedi_references.py` write the first kind of truth, and
`executing_tests.py` the second. Misses and extras go to stderr.
"""

from __future__ import annotations

import json
import random
import sys
from pathlib import Path
from statistics import mean, median
from typing import Any

from common import report, scratch_clone

from repotector.operations.blast.radius import blast_radius
from repotector.operations.blast.report import BlastRadius
from repotector.operations.workspace import Workspace

SAMPLE = 200


def ask(repo: Path, *paths: str, symbol: str = "") -> BlastRadius:
    with Workspace(str(repo)) as workspace:
        return blast_radius(workspace, paths, symbol)


def score_users(repo: Path, truth: dict[str, Any]) -> None:
    """By file, without the defining one, and only in the files that the truth has read."""
    judged, rows = set(truth["files"]), []
    for symbol in truth["symbols"]:
        path, name = symbol["path"], symbol["name"]
        radius = ask(repo, path, symbol=name)
        wanted = set(symbol["users"]) - {path}
        found = ({user.path for user in radius.users} & judged) - {path}
        rows.append((len(found & wanted), len(found), len(wanted), len(radius.dependents)))
        if found != wanted:
            print(path, name, "missed", wanted - found, "extra", found - wanted, file=sys.stderr)
    correct, found_sizes, wanted_sizes, transitive = zip(*rows, strict=True)
    report(f"pairs of a file and one of {len(rows)} symbols", sum(wanted_sizes), "")
    report("precision", 100 * sum(correct) / sum(found_sizes), "%")
    report("recall", 100 * sum(correct) / sum(wanted_sizes), "%")
    report("median users", median(found_sizes), "files")
    report("median transitive dependents", median(transitive), "files")


def score_tests(repo: Path, truth: dict[str, Any]) -> None:
    """Each function is edited in turn, and the diff is asked about."""
    suite, rows = set(truth["suite"]), []
    for symbol in random.Random(1).sample(truth["symbols"], min(SAMPLE, len(truth["symbols"]))):
        file = repo / symbol["path"]
        source = file.read_bytes()
        lines = source.split(b"\n")
        lines[symbol["line"] - 1] += b"  # edited"
        file.write_bytes(b"\n".join(lines))
        radius = ask(repo)
        file.write_bytes(source)
        wanted = set(symbol["tests"])
        chosen = [test.path for test in radius.tests if test.path in suite]
        transitive = {each.path for each in radius.dependents} & suite
        groups = (wanted, wanted & {*chosen}, wanted & transitive, chosen, transitive)
        rows.append((*map(len, groups), not wanted.isdisjoint(chosen[:1])))
        if missed := wanted.difference(chosen):
            print(symbol["path"], symbol["name"], "missed", sorted(missed), file=sys.stderr)
    wanted, held, held_by_all, chosen, transitive, is_first_right = zip(*rows, strict=True)
    report(f"test files, for {len(rows)} functions", len(suite), "")
    report("recall of the suggested tests", 100 * sum(held) / sum(wanted), "%")
    report("recall of the transitive set", 100 * sum(held_by_all) / sum(wanted), "%")
    for name, sizes in (("executes it", wanted), ("suggested", chosen), ("transitive", transitive)):
        report(f"mean share of the suite: {name}", 100 * mean(sizes) / len(suite), "%")
    report("the first suggestion executes it", 100 * mean(is_first_right), "%")


if __name__ == "__main__":
    score = {"users": score_users, "tests": score_tests}[sys.argv[1]]
    known = json.loads(Path(sys.argv[3]).read_text(encoding="utf-8"))
    with scratch_clone(Path(sys.argv[2])) as clone:
        score(clone, known)
