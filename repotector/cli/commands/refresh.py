"""`repotector refresh`."""

from __future__ import annotations

from argparse import Namespace

from repotector.cli.command import SET_UP, Command
from repotector.operations.result import Result
from repotector.workspace.workspace import Workspace


def run(workspace: Workspace, options: Namespace) -> Result:
    workspace.look_ahead()
    from repotector.operations.refresh import refresh

    return refresh(workspace)


COMMAND = Command(
    SET_UP,
    "Update the atlas and rewrite the generated files",
    run,
    details="No answer needs this: every command updates the atlas first.",
    examples=("refresh",),
)
