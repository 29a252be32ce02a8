"""What the accuracy benchmarks share."""

from __future__ import annotations

import json
import math
from pathlib import Path
from typing import Any

from benchmarks.common import REPOTECTOR, run
from benchmarks.subject import Subject


def ask(repo: Path, *arguments: str, ok: tuple[int, ...] = (0, 1)) -> dict[str, Any]:
    """The JSON answer of a Repotector command."""
    return json.loads(run([REPOTECTOR, *arguments, "--json"], repo, ok=ok))


def write_intent(repo: Path, **keys: object) -> None:
    """Sets Repotector up with no baseline, so that nothing is excused."""
    (repo / ".repotector").mkdir(exist_ok=True)
    (repo / ".repotector/intent.json").write_text(json.dumps({"domain": "benchmark", **keys}))


def percent(part: float, whole: float) -> float:
    """A share of nothing is not a number, and so meets no target."""
    return 100 * part / whole if whole else math.nan


def leave_out(subject: Subject, reason: str) -> None:
    print(f"{subject.name} is left out: {reason}", flush=True)
