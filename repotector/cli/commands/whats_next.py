"""`repotector whats-next`."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from repotector.cli.command import EXPLORE, Command
from repotector.operations.result import Result
from repotector.workspace.workspace import Workspace


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--limit", type=int, default=7, metavar="N", help="how many suggestions")
    parser.add_argument("--done", nargs="+", metavar="ID", help="close these threads or criteria")


def run(workspace: Workspace, options: Namespace) -> Result:
    workspace.look_ahead()
    from repotector.operations.whats_next.ranking import whats_next
    from repotector.operations.whats_next.threads import close_threads

    if options.done:
        close_threads(workspace, options.done)
    return whats_next(workspace, options.limit)


COMMAND = Command(
    EXPLORE,
    "Rank what is worth doing next, with evidence",
    run,
    arguments,
    examples=("whats-next", "whats-next --limit 20"),
)
