"""The files that `blast-radius --symbol` says use a name, against the compiler's or jedi's."""

from __future__ import annotations

import json
from pathlib import Path
from statistics import median
from typing import Any

from benchmarks.common import report, scratch_clone
from benchmarks.scoring import leave_out, percent
from benchmarks.subject import Cases
from benchmarks.truth import toolchains
from repotector.operations.blast_radius.radius import blast_radius
from repotector.workspace.workspace import Workspace

SAMPLE, SEED = "200", "1"


def measure(cases: Cases) -> None:
    for subject, settings in cases:
        try:
            with scratch_clone(subject.source) as clone:
                _score(clone, _references(clone, settings))
        except toolchains.MissingProgramError as error:
            leave_out(subject, str(error))


def _references(clone: Path, settings: dict[str, Any]) -> dict[str, Any]:
    """Of a Python `package` if one is set, otherwise of the project in tsconfig.json."""
    if "package" in settings:
        jedi = toolchains.python("jedi_references.py", toolchains.JEDI)
        return json.loads(toolchains.truth(jedi, clone, settings["package"], SAMPLE, SEED))
    compiler = toolchains.typescript("typescript_references.cjs")
    return json.loads(toolchains.truth(compiler, clone, SAMPLE, SEED))


def _score(clone: Path, truth: dict[str, Any]) -> None:
    """By file, without the defining one, and only in the files that the truth has read."""
    judged, rows = set(truth["files"]), []
    for symbol in truth["symbols"]:
        path, name = symbol["path"], symbol["name"]
        with Workspace(str(clone)) as workspace:
            radius = blast_radius(workspace, (path,), name)
        wanted = set(symbol["users"]) - {path}
        found = ({user.path for user in radius.users} & judged) - {path}
        rows.append((len(found & wanted), len(found), len(wanted), len(radius.dependents)))
        if found != wanted:
            print(
                f"  {path} {name}: missed {sorted(wanted - found)}, extra {sorted(found - wanted)}"
            )
    correct, found, wanted, transitive = zip(*rows, strict=True)
    report(f"{clone.name}: precision", percent(sum(correct), sum(found)), "%")
    report(f"{clone.name}: recall of {sum(wanted)} pairs", percent(sum(correct), sum(wanted)), "%")
    report(f"{clone.name}: median users", median(found), "files")
    report(f"{clone.name}: median transitive dependents", median(transitive), "files")
