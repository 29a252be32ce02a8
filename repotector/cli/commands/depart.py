"""`repotector depart`."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from repotector.cli.command import TOGETHER, Command
from repotector.cli.visit_option import add_visit_option
from repotector.operations.result import Result
from repotector.operations.workspace import Workspace

_STATUS_OPTIONS = {"done": "--done", "partial": "--partial", "not_done": "--not-done"}


def arguments(parser: ArgumentParser) -> None:
    add_visit_option(parser)
    parser.add_argument("--summary", default="", help="what the next visitor should know")
    for status, option in _STATUS_OPTIONS.items():
        parser.add_argument(
            option,
            action="append",
            default=[],
            metavar="CRITERION",
            help=f"declare a criterion {status.replace('_', ' ')}, by its words or its number",
        )


def run(workspace: Workspace, options: Namespace) -> Result:
    from repotector.operations.evidence import Reported
    from repotector.operations.visits import chosen_visit, depart

    given = vars(options)
    reports = [Reported(each, status) for status in _STATUS_OPTIONS for each in given[status]]
    return depart(workspace, chosen_visit(workspace, options.visit), options.summary, reports)


COMMAND = Command(
    TOGETHER,
    "End a visit and leave a briefing for the next",
    run,
    arguments,
    examples=('depart --summary "Coupons work; refunds are next." --done 1',),
)
