"""`repotector queue`."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from repotector.cli.command import TOGETHER, Command
from repotector.operations.result import Result
from repotector.workspace.workspace import Workspace


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--remove", metavar="BRANCH", help="take a branch out of the queue")


def run(workspace: Workspace, options: Namespace) -> Result:
    if options.remove:
        from repotector.operations.supervise import withdraw

        return withdraw(workspace, options.remove)
    from repotector.operations.land.queue_state import queue_state

    return queue_state(workspace)


COMMAND = Command(
    TOGETHER,
    "Show what waits to land, and what came back",
    run,
    arguments,
    examples=("queue", "queue --remove coupons"),
)
