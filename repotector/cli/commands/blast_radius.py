"""`repotector blast-radius`."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from repotector.cli.command import EXPLORE, Command
from repotector.operations.result import Result
from repotector.operations.workspace import Workspace


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "paths", nargs="*", metavar="PATH", help="default: all that differs from HEAD"
    )


def run(workspace: Workspace, options: Namespace) -> Result:
    workspace.look_ahead()
    from repotector.operations.blast_radius import blast_radius

    return blast_radius(workspace, options.paths)


COMMAND = Command(
    EXPLORE,
    "See what a change could break, and what to test",
    run,
    arguments,
    examples=("blast-radius", "blast-radius src/cart.py --json"),
)
