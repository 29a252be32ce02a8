"""The routes that are read from source, against the list of the application's own framework."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any

from benchmarks.common import REPOTECTOR, report, run, scratch_clone
from benchmarks.scoring import leave_out, percent, write_intent
from benchmarks.subject import Cases
from benchmarks.truth.toolchains import PROGRAMS

Route = tuple[str, str]


def measure(cases: Cases) -> None:
    for subject, settings in cases:
        is_node = settings["framework"] == "express"
        installed = subject.source / ("node_modules" if is_node else ".venv")
        if not installed.exists():
            leave_out(subject, f"it has no {installed.name} with its dependencies")
            continue
        with scratch_clone(subject.source) as clone:
            # Ours first, since an application may write files as it loads.
            found, truth = _read(clone), _loaded(clone, installed, settings)
        correct = len(found & truth)
        report(f"{subject.name}: precision", percent(correct, len(found)), "%")
        report(f"{subject.name}: recall of {len(truth)} routes", percent(correct, len(truth)), "%")
        for label, routes in (("missed", truth - found), ("extra", found - truth)):
            for method, path in sorted(routes):
                print(f"  {label}: {method} {path}")


def _read(clone: Path) -> set[Route]:
    write_intent(clone)
    run([REPOTECTOR, "refresh"], clone)
    routes = json.loads((clone / ".repotector/dna.json").read_bytes())["api_contracts"]
    return {(route["method"], route["path"]) for route in routes}


def _loaded(clone: Path, installed: Path, settings: dict[str, Any]) -> set[Route]:
    """Runs the application's code."""
    (clone / settings.get("mkdir", "")).mkdir(exist_ok=True)
    framework = settings["framework"]
    if framework == "express":
        program = [f"NODE_PATH={installed}", "node", PROGRAMS / "express_routes.cjs"]
    else:
        program = [installed / "bin/python", PROGRAMS / "framework_routes.py", framework]
    command = ["env", *settings.get("env", ()), *program, settings["application"]]
    return set(map(tuple, json.loads(run(command, clone / settings.get("folder", "")))))
