"""`repotector hooks`."""

from __future__ import annotations

from argparse import Namespace

from repotector.cli.command import SET_UP, Command
from repotector.operations.result import Result
from repotector.workspace.workspace import Workspace


def run(workspace: Workspace, options: Namespace) -> Result:
    from repotector.operations.hooks import install_hooks

    return install_hooks(workspace)


COMMAND = Command(
    SET_UP,
    "Have git run the gates before each commit and merge",
    run,
    details="Your own hooks keep running, also under husky, lefthook and pre-commit.",
    examples=("hooks",),
)
