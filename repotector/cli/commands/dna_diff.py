"""`repotector dna-diff`."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from repotector.cli.command import EXPLORE, Command
from repotector.operations.result import Result
from repotector.workspace.workspace import Workspace


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("paths", nargs="*", metavar="PATH", help="default: what has changed")


def run(workspace: Workspace, options: Namespace) -> Result:
    workspace.look_ahead()
    from repotector.operations.dna.changes import dna_diff

    return dna_diff(workspace, options.paths)


COMMAND = Command(
    EXPLORE,
    "See which clauses a change touches or breaks",
    run,
    arguments,
    examples=("dna-diff", "dna-diff src/cart.py"),
)
