"""`repotector journal`."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from repotector.cli.command import TOGETHER, Command
from repotector.operations.result import Result
from repotector.workspace.workspace import Workspace


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--limit", type=int, default=10, metavar="N", help="how many visits")
    parser.add_argument(
        "--prune",
        type=int,
        nargs="?",
        const=20,
        metavar="KEEP",
        help="remove all shared notes but the newest (default: 20)",
    )


def run(workspace: Workspace, options: Namespace) -> Result:
    from repotector.operations.journal import journal, prune_notes

    if options.prune is not None:
        return prune_notes(workspace, options.prune)
    return journal(workspace, options.limit)


COMMAND = Command(
    TOGETHER,
    "Read the briefings of earlier visits",
    run,
    arguments,
    examples=("journal --limit 3", "journal --prune"),
)
