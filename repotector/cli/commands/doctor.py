"""`repotector doctor`."""

from __future__ import annotations

from argparse import Namespace

from repotector.cli.command import SET_UP, Command
from repotector.operations.result import Result
from repotector.workspace.workspace import Workspace


def run(workspace: Workspace, options: Namespace) -> Result:
    from repotector.operations.doctor.report import doctor

    return doctor(workspace)


COMMAND = Command(
    SET_UP,
    "Check that each protection really works",
    run,
    details="Green works, amber is not in use or not proven, and red is broken. Red exits with 1.",
    examples=("doctor",),
)
