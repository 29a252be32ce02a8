"""`repotector blast-radius`."""

from __future__ import annotations

import sys
from argparse import ArgumentParser, Namespace

from repotector.cli.command import EXPLORE, Command
from repotector.cli.output import say
from repotector.operations.result import Result
from repotector.workspace.workspace import Workspace


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "paths",
        nargs="*",
        metavar="PATH",
        help="default: the uncommitted edits or, with none, the branch's work",
    )
    parser.add_argument(
        "--symbol", default="", metavar="NAME", help="start from this definition, in PATH if given"
    )
    parser.add_argument(
        "--base", default="", metavar="REF", help="cover all work since REF, committed or not"
    )
    view = parser.add_mutually_exclusive_group()
    view.add_argument("--tests", action="store_true", help="print only the tests, one path a line")
    view.add_argument(
        "--transitive", action="store_true", help="also list what is reached through other code"
    )
    view.add_argument("--why", default="", metavar="PATH", help="show how this file depends on it")


def run(workspace: Workspace, options: Namespace) -> Result:
    workspace.look_ahead()
    from repotector.operations.blast_radius.radius import blast_radius
    from repotector.operations.blast_radius.report import TestPaths

    radius = blast_radius(workspace, options.paths, options.symbol, options.why, options.base)
    if not options.tests:
        return radius._replace(shows_transitive=options.transitive)
    paths = TestPaths(radius)
    for caveat in paths.caveats():
        say(caveat, sys.stderr)
    return paths


COMMAND = Command(
    EXPLORE,
    "See what a change could break, and what to test",
    run,
    arguments,
    examples=(
        "blast-radius",
        "blast-radius --base main",
        "blast-radius --symbol Cart.total",
        "blast-radius src/cart.py --why src/app.py",
        "blast-radius --tests | xargs -r pytest",
    ),
)
