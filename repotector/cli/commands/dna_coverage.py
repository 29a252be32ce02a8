"""`repotector dna-coverage`."""

from __future__ import annotations

from argparse import Namespace

from repotector.cli.command import EXPLORE, Command
from repotector.operations.result import Result
from repotector.workspace.workspace import Workspace


def run(workspace: Workspace, options: Namespace) -> Result:
    workspace.look_ahead()
    from repotector.operations.dna.queries import dna_coverage

    return dna_coverage(workspace)


COMMAND = Command(
    EXPLORE,
    "See what is promised and not built",
    run,
    examples=("dna-coverage",),
)
