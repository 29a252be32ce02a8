"""Lands each pair of CooperBench's features that git cannot merge.

    python -m benchmarks.landing.feature_pairs DATASET/pallets_click_task CLICK_CHECKOUT PYTHON

CooperBench (cooperbench/CooperBench) has several features for one commit of a project, each with
its tests. Each becomes a branch, and the task's own test command is the check. What lands is then
tested again without Repotector, once with each feature's tests as they were written. PYTHON has the
project's test dependencies. This runs the project's code.
"""

from __future__ import annotations

import json
import os
import re
import subprocess
import sys
import tempfile
from argparse import ArgumentParser
from collections import Counter
from pathlib import Path

from benchmarks.landing.faults import report_of_landing
from benchmarks.landing.rounds import import_ahead, scratch_home
from benchmarks.landing.world import git


class Task:
    """A clone with main at the task's commit, and a branch for each feature."""

    def __init__(self, task: Path, source: Path, clone: Path, python: str) -> None:
        self._clone = clone
        self._base = re.findall(r"checkout (\w{40})", (task / "Dockerfile").read_text())[0]
        files = re.findall(r"-m pytest (.*) -v", (task / "runner.sh").read_text())[0]
        self._check = f"PYTHONPATH=src:. {python} -m pytest -q {files}"
        git(source, "clone", "-q", "--shared", "--no-checkout", ".", str(clone))
        for feature in task.glob("feature*"):
            git(clone, "checkout", "-qfB", feature.name, self._base)
            for patch in ("feature.patch", "tests.patch"):
                git(clone, "apply", "--index", "--ignore-whitespace", str(feature / patch))
            git(clone, "commit", "-qm", feature.name)

    def outcome(self, features: list[str]) -> str:
        git(self._clone, "checkout", "-qfB", "main", self._base)
        # The plan spares a run of the tests on the first feature alone.
        for options in (["--dry-run"], []):
            report = report_of_landing(self._clone, [*features, "--run", self._check, *options])
            if report["refused"]:
                return f"refused: {report['refused'][0]['kind']}"
        return "lands and passes" if all(map(self._passes, features)) else "LANDS AND FAILS"

    def _passes(self, feature: str) -> bool:
        git(self._clone, "checkout", "-q", "--no-overlay", feature, "--", "tests")
        run = subprocess.run(self._check, shell=True, cwd=self._clone, capture_output=True)
        return run.returncode == 0


def main() -> int:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("tasks", type=Path)
    parser.add_argument("checkout", type=Path)
    parser.add_argument("python", type=os.path.abspath)
    parser.add_argument("--task", default="*", help="the number of a single task")
    options = parser.parse_args()
    tasks = options.tasks.resolve()
    pairs = json.loads((tasks.parent / "gold_conflict_report.json").read_text())["conflict_pairs"]
    import_ahead()
    total: Counter[str] = Counter()
    for folder in sorted(tasks.glob(f"task{options.task}")):
        with tempfile.TemporaryDirectory() as clone:
            task = Task(folder, options.checkout, Path(clone), options.python)
            for pair in pairs:
                if (pair["repo"], f"task{pair['task_id']}") == (tasks.name, folder.name):
                    features = [f"feature{number}" for number in sorted((pair["f1"], pair["f2"]))]
                    total[outcome := task.outcome(features)] += 1
                    print(folder.name, *features, outcome, flush=True)
    print(f"{total.total()} conflicts: {dict(total)}")
    return int("LANDS AND FAILS" in total)


if __name__ == "__main__":
    with scratch_home():
        sys.exit(main())
