"""`repotector baseline`."""

from __future__ import annotations

from argparse import Namespace

from repotector.cli.command import GUARD, Command
from repotector.operations.result import Result
from repotector.workspace.workspace import Workspace


def run(workspace: Workspace, options: Namespace) -> Result:
    workspace.look_ahead()
    from repotector.operations.baseline import retake_baseline

    return retake_baseline(workspace)


COMMAND = Command(
    GUARD,
    "Take today's findings as the baseline",
    run,
    details=(
        "Shows what a new baseline tightens and loosens. It is seldom needed: paid debt\n"
        "cannot return anyway. It also mends a damaged or conflicted baseline."
    ),
    examples=("baseline",),
)
