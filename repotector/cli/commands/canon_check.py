"""`repotector canon-check`."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from repotector.cli.command import GUARD, Command
from repotector.operations.result import Result
from repotector.workspace.workspace import Workspace


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("paths", nargs="*", metavar="PATH", help="only these files and folders")


def run(workspace: Workspace, options: Namespace) -> Result:
    workspace.look_ahead()
    from repotector.operations.canon_check import canon_check

    return canon_check(workspace, options.paths)


COMMAND = Command(
    GUARD,
    "Check a change against the intent's pattern rules",
    run,
    arguments,
    examples=("canon-check", "canon-check src/cart.py"),
)
