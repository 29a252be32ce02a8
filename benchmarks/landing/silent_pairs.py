"""Lands each pair of AgentConflictBench, which git merges cleanly and which then misbehaves.

    python -m benchmarks.landing.silent_pairs CLICK_CHECKOUT "pytest oracle" INSTANCES/click_*

In ramachandrapetla/agentconflictbench, each of two patches has a test, and a third test shows the
clash. The tests go in the folder `oracle`, which the command must run. Each pair is landed without
the third test, and then with it on the second branch. A checkout that lacks an instance's commit is
used as it is. This runs the project's code.
"""

from __future__ import annotations

import json
import shutil
import tempfile
from argparse import ArgumentParser
from pathlib import Path
from subprocess import CalledProcessError

from benchmarks.landing.faults import report_of_landing
from benchmarks.landing.rounds import import_ahead, scratch_home
from benchmarks.landing.world import git


def outcomes(instance: Path, clone: Path, main: str, start: str, check: str) -> list[str]:
    """What is refused without the test of the clash, and with it."""

    def commit_test(name: str) -> None:
        shutil.copy(next(instance.glob(f"oracle/test_{name}.*")), clone / "oracle")
        git(clone, "add", "--force", "oracle")
        git(clone, "commit", "-qm", name)

    def refusals() -> str:
        git(clone, "checkout", "-qfB", main, base)
        refused = report_of_landing(clone, ["a", "b", "--run", check])["refused"]
        return (
            ", ".join(f"{each['branch']} ({each['kind']}{_with(each)})" for each in refused)
            or "none"
        )

    # The check must be able to run before either branch has landed.
    git(clone, "checkout", "-qfB", main, start)
    suffix = next(instance.glob("oracle/test_composition.*")).suffix
    (clone / "oracle").mkdir(exist_ok=True)
    (clone / f"oracle/test_base{suffix}").write_text("def test(): ...\n" * (suffix == ".py"))
    git(clone, "add", "--force", "oracle")
    git(clone, "commit", "-qm", "base")
    base = git(clone, "rev-parse", "HEAD").strip()
    for side in "ab":
        git(clone, "checkout", "-qfB", side, base)
        git(clone, "apply", "--index", str(instance / f"patch_{side}.patch"))
        commit_test(f"patch_{side}")
    without = refusals()
    git(clone, "checkout", "-qf", "b")
    commit_test("composition")
    return [without, refusals()]


def _with(refusal: dict) -> str:
    return "".join(f", with {other}" for other in refusal["others"])


def run() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("checkout", type=Path)
    parser.add_argument("check")
    parser.add_argument("instances", nargs="+", type=Path)
    options = parser.parse_args()
    import_ahead()
    with tempfile.TemporaryDirectory() as folder:
        git(options.checkout, "clone", "-q", "--shared", ".", folder)
        main = git(options.checkout, "branch", "--show-current").strip()
        for instance in options.instances:
            about = json.loads((instance / "metadata.json").read_text())
            named = ("--ignore-missing", about["base_commit"])
            base = git(options.checkout, "rev-list", "-1", *named).strip() or "origin/HEAD"
            try:
                without, with_it = outcomes(
                    instance.resolve(), Path(folder), main, base, options.check
                )
                outcome = f"refused without the third test: {without}; with it: {with_it}"
            except CalledProcessError as error:
                outcome = f"cannot be set up: {error.stderr.strip()}"
            print(instance.name, f"should {about['composition_expected']};", outcome, flush=True)


if __name__ == "__main__":
    with scratch_home():
        run()
