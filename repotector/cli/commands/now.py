"""`repotector now`."""

from __future__ import annotations

from argparse import Namespace

from repotector.cli.command import TOGETHER, Command
from repotector.operations.result import Result
from repotector.workspace.workspace import Workspace


def run(workspace: Workspace, options: Namespace) -> Result:
    from repotector.operations.now.report import now

    return now(workspace)


COMMAND = Command(
    TOGETHER,
    "Show what needs you, and how each agent is doing",
    run,
    details=(
        "It is the first view of the control room. It exits with 1 if something needs you,\n"
        "and with 2 if all that it has to report is what it could not tell."
    ),
    examples=("now", "now --json"),
)
