"""`repotector submit`."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from repotector.cli.command import TOGETHER, Command
from repotector.cli.visit_option import add_visit_option
from repotector.operations.result import Result
from repotector.workspace.workspace import Workspace


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("branch", nargs="?", default="", metavar="BRANCH", help="default: this one")
    add_visit_option(parser)


def run(workspace: Workspace, options: Namespace) -> Result:
    from repotector.operations.land.submit import submit
    from repotector.visits.lookup import visit_if_any

    visit = options.visit if options.branch else visit_if_any(workspace, options.visit)
    return submit(workspace, visit or "", options.branch)


COMMAND = Command(
    TOGETHER,
    "Put a finished branch in the landing queue",
    run,
    arguments,
    details="It is refused at once for uncommitted work or a failing gate. No check runs.",
    examples=("submit", "submit coupons"),
)
