"""`repotector find-existing`."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from repotector.cli.command import EXPLORE, Command
from repotector.operations.result import Result
from repotector.workspace.workspace import Workspace


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "text", nargs="+", metavar="TEXT", help="what it does, in a few words, or its likely name"
    )
    parser.add_argument(
        "--limit", type=int, default=10, metavar="N", help="the most hits (default: 10)"
    )


def run(workspace: Workspace, options: Namespace) -> Result:
    workspace.look_ahead()
    from repotector.operations.search import find_existing

    return find_existing(workspace, " ".join(options.text), options.limit)


COMMAND = Command(
    EXPLORE,
    "Ask whether something has been written already",
    run,
    arguments,
    details="The first search builds an index. Later ones update it by change.",
    examples=("find-existing 'retry a request with backoff'",),
)
