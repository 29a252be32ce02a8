"""`repotector gates`."""

from __future__ import annotations

from argparse import Namespace

from repotector.cli.command import GUARD, Command
from repotector.operations.result import Result
from repotector.operations.workspace import Workspace


def run(workspace: Workspace, options: Namespace) -> Result:
    workspace.look_ahead()
    from repotector.operations.gates import quality_gates

    return quality_gates(workspace)


COMMAND = Command(
    GUARD,
    "Judge a change: only regressions fail",
    run,
    examples=("gates",),
)
