"""Whether the decision records can be read and still point at something."""

from __future__ import annotations

from collections.abc import Iterator

from repotector.base.text import count
from repotector.operations.decisions.health import lint_records
from repotector.operations.doctor.check import AMBER, GREEN, Check
from repotector.operations.workspace import Workspace


def decisions(workspace: Workspace) -> Iterator[Check]:
    linted = lint_records(workspace)
    if linted.problems:
        found = count(len(linted.problems), "problem")
        yield Check(
            "decisions", AMBER, f"{found} in the records", "run `repotector decisions lint`"
        )
    elif linted.checked:
        yield Check("decisions", GREEN, f"{count(linted.checked, 'record')}, all sound")
