"""The tests that `blast-radius` suggests for an edit, against those that execute the function."""

from __future__ import annotations

import json
import random
from functools import partial
from pathlib import Path
from statistics import mean
from typing import Any

from benchmarks.common import git, report, run, scratch_clone
from benchmarks.scoring import leave_out, percent
from benchmarks.subject import Cases
from benchmarks.truth.toolchains import PROGRAMS, remembered
from repotector.operations.blast_radius.radius import blast_radius
from repotector.operations.blast_radius.report import BlastRadius
from repotector.workspace.workspace import Workspace

SAMPLE, FIRST = 200, 3


def measure(cases: Cases) -> None:
    for subject, settings in cases:
        python = subject.source / ".venv/bin/python"
        if not python.exists():
            leave_out(subject, "it has no .venv with its dependencies and pytest-cov")
            continue
        question = git(subject.source, "rev-parse", "HEAD^{tree}"), settings["package"], "coverage"
        truth = remembered(question, partial(_executing_tests, python, subject.source, settings))
        with scratch_clone(subject.source) as clone:
            score(clone, json.loads(truth), settings.get("sample", SAMPLE), settings.get("seed", 1))


def _executing_tests(python: Path, source: Path, settings: dict[str, Any]) -> str:
    """Runs the project's tests. One that fails still shows what it executed."""
    package, arguments = settings["package"], settings.get("pytest", ["tests"])
    coverage = (f"--cov={package}", "--cov-config=/dev/null", "--cov-context=test", "--cov-report=")
    with scratch_clone(source) as clone:
        for path, text in settings.get("files", {}).items():
            (clone / path).parent.mkdir(exist_ok=True)
            (clone / path).write_text(text, encoding="utf-8")
        # Only coverage's C tracer tells one test from another.
        env = ("env", f"PYTHONPATH={(clone / package).parent}", "COVERAGE_CORE=ctrace")
        run([*env, python, "-m", "pytest", *coverage, *arguments], clone, ok=(0, 1))
        return run([python, PROGRAMS / "executing_tests.py", ".", ".coverage"], clone)


def _radius_of_edit(clone: Path, path: str, line: int) -> BlastRadius:
    source = (clone / path).read_bytes()
    lines = source.split(b"\n")
    lines[line - 1] += b"  # edited"
    (clone / path).write_bytes(b"\n".join(lines))
    with Workspace(str(clone)) as workspace:
        radius = blast_radius(workspace, (), "")
    (clone / path).write_bytes(source)
    return radius


def score(clone: Path, truth: dict[str, Any], sample: int, seed: int) -> None:
    suite, rows = set(truth["suite"]), []
    for symbol in random.Random(seed).sample(truth["symbols"], min(sample, len(truth["symbols"]))):
        radius = _radius_of_edit(clone, symbol["path"], symbol["line"])
        wanted, name = set(symbol["tests"]), f"{symbol['path']} {symbol['name']}"
        first = [test.path for test in radius.tests[:FIRST]]
        chosen = {test.path for test in radius.tests} & suite
        transitive = {each.path for each in radius.dependents} & suite
        is_early = not wanted.isdisjoint(first)
        rows.append([*map(len, (wanted, wanted & chosen, chosen, transitive)), is_early])
        if missed := sorted(wanted - chosen):
            print(f"  {name}: missed {len(missed)} of {len(wanted)}, as {missed[:3]}")
        if not is_early:
            print(f"  {name}: first come {first}, and not {sorted(wanted)[:3]}")
    wanted, held, chosen, transitive, early = map(mean, zip(*rows, strict=True))
    report(f"{clone.name}: recall, for {len(rows)} functions", percent(held, wanted), "%")
    report(f"{clone.name}: one of the first {FIRST} executes it", percent(early, 1), "%")
    for name, size in (("execute it", wanted), ("suggested", chosen), ("transitive", transitive)):
        report(f"{clone.name}: of {len(suite)} test files, {name}", percent(size, len(suite)), "%")
