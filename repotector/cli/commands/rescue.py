"""`repotector rescue`."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from repotector.cli.command import TOGETHER, Command
from repotector.operations.result import Result
from repotector.workspace.workspace import Workspace


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "words", nargs="*", metavar="PATH|ID", help="paths to list, or ids of copies to put back"
    )
    parser.add_argument("--to", metavar="DIR", help="put the copies under this folder instead")
    parser.add_argument(
        "--together", action="store_true", help="also put back all that was lost with each ID"
    )


def run(workspace: Workspace, options: Namespace) -> Result:
    from repotector.operations.rescue import rescue

    return rescue(workspace, options.words, options.to, together=options.together)


COMMAND = Command(
    TOGETHER,
    "List lost uncommitted work, or put it back",
    run,
    arguments,
    details="Agent hooks save uncommitted files. What a copy would replace is saved first.",
    examples=("rescue", "rescue src/cart.py", "rescue 3fa9c1d07e --to ../found"),
)
