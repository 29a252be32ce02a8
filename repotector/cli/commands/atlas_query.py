"""`repotector atlas-query`."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from repotector.cli.command import EXPLORE, Command
from repotector.operations.result import Result
from repotector.workspace.workspace import Workspace


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("text", nargs="+", metavar="TEXT", help="a few words, or a hit's reference")
    parser.add_argument(
        "--limit", type=int, default=10, metavar="N", help="the most hits (default: 10)"
    )


def run(workspace: Workspace, options: Namespace) -> Result:
    workspace.look_ahead()
    from repotector.operations.search import atlas_query

    return atlas_query(workspace, " ".join(options.text), options.limit)


COMMAND = Command(
    EXPLORE,
    "Search files, symbols, routes and the docs",
    run,
    arguments,
    details="Give a hit's reference as TEXT to read that section or definition.",
    examples=(
        "atlas-query 'release process'",
        "atlas-query 'CONTRIBUTING.md#releasing'",
        "atlas-query src/cart.py:42",
    ),
)
