"""`repotector mission`."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from repotector.cli.command import TOGETHER, Command
from repotector.cli.visit_option import add_visit_option
from repotector.operations.result import Result
from repotector.workspace.workspace import Workspace


def arguments(parser: ArgumentParser) -> None:
    goal = parser.add_mutually_exclusive_group(required=True)
    goal.add_argument("words", nargs="?", metavar="GOAL", help="what the visit is to achieve")
    goal.add_argument("--goal", help="the same, as an option")
    for option, name, meaning in (
        ("--acceptance", "CRITERION", "what must be true at the end"),
        ("--claim", "PATH", "paths to reserve"),
        ("--forbid", "PATH", "paths to stay out of"),
    ):
        parser.add_argument(
            option, action="extend", nargs="+", default=[], metavar=name, help=meaning
        )
    parser.add_argument(
        "--risk", choices=("low", "medium", "high"), default="medium", help="shown to other agents"
    )
    add_visit_option(parser)


def run(workspace: Workspace, options: Namespace) -> Result:
    from repotector.operations.mission import declare_mission
    from repotector.visits.lookup import chosen_visit

    return declare_mission(
        workspace,
        chosen_visit(workspace, options.visit),
        goal=options.goal or options.words or "",
        acceptance=options.acceptance,
        claim_paths=options.claim,
        forbidden_paths=options.forbid,
        risk=options.risk,
    )


COMMAND = Command(
    TOGETHER,
    "Bind a visit to a goal, criteria and paths",
    run,
    arguments,
    details="The mission stands even if its claim is refused. The exit status is then 1.",
    examples=('mission "Add coupons" --acceptance "tests pass" --claim src/cart --forbid db',),
)
