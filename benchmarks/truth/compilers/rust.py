"""What `cargo check` says of a workspace, with its tests and default features.

It uses the `cargo` on PATH, which fetches the project's dependencies and runs their build scripts.
"""

from __future__ import annotations

import json
from pathlib import Path

from benchmarks.truth import toolchains
from benchmarks.truth.compilers import Complaint

ENDINGS = (".rs",)

_MISSING = {
    *("E0405", "E0412", "E0422", "E0425", "E0432", "E0433", "E0531", "E0583"),  # names
    *("E0026", "E0559", "E0560", "E0599", "E0609"),  # members
    *("E0023", "E0027", "E0061", "E0063"),  # arguments and fields
    *("E0004", "E0046", "E0050", "E0407"),  # the arms of a match, and the items of a trait
}


def complaints(checkout: Path, paths: list[str]) -> list[Complaint]:
    options = ("--workspace", "--all-targets", "--keep-going", "--message-format=json")
    done = toolchains.cargo(checkout, "check", *options)
    rows = [json.loads(line) for line in done.stdout.splitlines() if line.startswith("{")]
    errors = [row["message"] for row in rows if row.get("message", {}).get("level") == "error"]
    if done.returncode and not errors:
        raise RuntimeError(done.stderr)
    return [
        Complaint(span["file_name"], each["message"], (each["code"] or {}).get("code") in _MISSING)
        for each in errors
        for span in each["spans"][:1]
    ]
