"""`repotector release`."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from repotector.base.errors import RepotectorError
from repotector.cli.command import TOGETHER, Command
from repotector.cli.visit_option import add_visit_option
from repotector.operations.result import Result
from repotector.workspace.workspace import Workspace


def arguments(parser: ArgumentParser) -> None:
    add_visit_option(parser)
    parser.add_argument(
        "--only",
        action="append",
        default=[],
        metavar="CLAIM",
        help="free just this claim of an agent's visit, as `register` names it",
    )


def run(workspace: Workspace, options: Namespace) -> Result:
    from repotector.operations.claim import release
    from repotector.operations.supervise import free_claims, is_persons_act
    from repotector.visits.lookup import chosen_visit

    if options.visit and is_persons_act(workspace, options.visit):
        return free_claims(workspace, options.visit, options.only)
    if options.only:
        hint = "name the agent with --visit; your own claims are released together"
        raise RepotectorError("--only is for a person who frees an agent's claim", hint)
    return release(workspace, chosen_visit(workspace, options.visit))


COMMAND = Command(
    TOGETHER,
    "Give up a visit's claims",
    run,
    arguments,
    examples=("release", "release --visit 39cc2305fc4c --only src/cart"),
)
