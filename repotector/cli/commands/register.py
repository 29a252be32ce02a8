"""`repotector register`."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from repotector.cli.command import TOGETHER, Command
from repotector.operations.result import Result
from repotector.operations.workspace import Workspace


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--limit", type=int, default=12, metavar="N", help="how many events")
    parser.add_argument("--verify", action="store_true", help="find an edited or removed event")


def run(workspace: Workspace, options: Namespace) -> Result:
    from repotector.operations.crossings import crossings, verify_chain

    return verify_chain(workspace) if options.verify else crossings(workspace, options.limit)


COMMAND = Command(
    TOGETHER,
    "Show who is inside, and the crossing log",
    run,
    arguments,
    examples=("register", "register --verify"),
)
