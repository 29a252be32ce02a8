"""`repotector review`."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from repotector.cli.command import TOGETHER, Command
from repotector.operations.result import Result
from repotector.workspace.workspace import Workspace


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "branch",
        nargs="?",
        default="",
        metavar="BRANCH",
        help="a branch, a commit or a worktree's folder (default: this worktree)",
    )
    parser.add_argument(
        "--base", default="", metavar="REF", help="compare with REF, not the integration branch"
    )


def run(workspace: Workspace, options: Namespace) -> Result:
    workspace.look_ahead()
    from repotector.operations.review.review import review

    return review(workspace, options.branch, options.base)


COMMAND = Command(
    TOGETHER,
    "See what a branch did, and what to look at first",
    run,
    arguments,
    details=(
        "A branch that is checked out is reviewed with its uncommitted work. It runs no\n"
        "check and changes nothing. It exits with 1 if `land` would refuse or hold it."
    ),
    examples=("review", "review add-refunds", "review ../worktrees/agent-3"),
)
