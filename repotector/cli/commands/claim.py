"""`repotector claim`."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from repotector.cli.command import TOGETHER, Command
from repotector.cli.visit_option import add_visit_option
from repotector.operations.result import Result
from repotector.workspace.workspace import Workspace


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "paths", nargs="+", metavar="PATH", help="a file, a folder, a glob, or FILE:DEFINITION"
    )
    parser.add_argument("--reason", default="", help="shown to whoever is refused")
    add_visit_option(parser)


def run(workspace: Workspace, options: Namespace) -> Result:
    from repotector.operations.claim import claim
    from repotector.visits.lookup import chosen_visit

    return claim(workspace, chosen_visit(workspace, options.visit), options.paths, options.reason)


COMMAND = Command(
    TOGETHER,
    "Reserve paths for a visit",
    run,
    arguments,
    details="All are granted or none. Quote a glob, so that it covers files yet to be written.",
    examples=('claim src/cart "**/*.sql" --reason "coupons"', "claim shop/models.py:Cart"),
)
