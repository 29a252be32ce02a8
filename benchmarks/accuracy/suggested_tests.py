"""The tests that `blast-radius` suggests for an edit, against those that execute the function."""

from __future__ import annotations

import json
import random
from pathlib import Path
from statistics import mean
from typing import Any

from benchmarks.common import report, run, scratch_clone
from benchmarks.scoring import leave_out, percent
from benchmarks.subject import Cases
from benchmarks.truth.toolchains import PROGRAMS
from repotector.operations.blast_radius.radius import blast_radius
from repotector.operations.blast_radius.report import BlastRadius
from repotector.workspace.workspace import Workspace

SAMPLE = 200


def measure(cases: Cases) -> None:
    for subject, settings in cases:
        python = subject.source / ".venv/bin/python"
        if not python.exists():
            leave_out(subject, "it has no .venv with its dependencies and pytest-cov")
            continue
        with scratch_clone(subject.source) as clone:
            truth = _executing_tests(python, clone, settings["package"])
        with scratch_clone(subject.source) as clone:
            _score(clone, truth)


def _executing_tests(python: Path, clone: Path, package: str) -> dict[str, Any]:
    """Runs the project's tests. One that fails still shows what it executed."""
    # Only coverage's C tracer tells one test from another.
    env = ("env", f"PYTHONPATH={(clone / package).parent}", "COVERAGE_CORE=ctrace")
    coverage = (f"--cov={package}", "--cov-config=/dev/null", "--cov-context=test", "--cov-report=")
    run([*env, python, "-m", "pytest", *coverage, "tests"], clone, ok=(0, 1))
    return json.loads(run([python, PROGRAMS / "executing_tests.py", ".", ".coverage"], clone))


def _radius_of_edit(clone: Path, path: str, line: int) -> BlastRadius:
    source = (clone / path).read_bytes()
    lines = source.split(b"\n")
    lines[line - 1] += b"  # edited"
    (clone / path).write_bytes(b"\n".join(lines))
    with Workspace(str(clone)) as workspace:
        radius = blast_radius(workspace, (), "")
    (clone / path).write_bytes(source)
    return radius


def _score(clone: Path, truth: dict[str, Any]) -> None:
    suite, rows = set(truth["suite"]), []
    for symbol in random.Random(1).sample(truth["symbols"], min(SAMPLE, len(truth["symbols"]))):
        radius = _radius_of_edit(clone, symbol["path"], symbol["line"])
        wanted = set(symbol["tests"])
        chosen = {test.path for test in radius.tests} & suite
        transitive = {each.path for each in radius.dependents} & suite
        rows.append([*map(len, (wanted, wanted & chosen, chosen, transitive))])
        if missed := sorted(wanted - chosen):
            print(f"  {symbol['path']} {symbol['name']}: missed {missed}")
    wanted, held, chosen, transitive = map(mean, zip(*rows, strict=True))
    report(f"{clone.name}: recall, for {len(rows)} functions", percent(held, wanted), "%")
    for name, size in (("execute it", wanted), ("suggested", chosen), ("transitive", transitive)):
        report(f"{clone.name}: of {len(suite)} test files, {name}", percent(size, len(suite)), "%")
