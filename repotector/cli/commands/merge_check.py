"""`repotector merge-check`."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from repotector.cli.check_progress import watching_checks
from repotector.cli.command import TOGETHER, Command
from repotector.operations.result import Result
from repotector.workspace.workspace import Workspace


def arguments(parser: ArgumentParser) -> None:
    scope = parser.add_mutually_exclusive_group()
    scope.add_argument("target", nargs="?", metavar="TARGET", help="try just this ref")
    scope.add_argument("--all", action="store_true", help="try every pair, and draw the matrix")
    parser.add_argument("--verify", action="store_true", help="run the checks on each merge too")


def run(workspace: Workspace, options: Namespace) -> Result:
    workspace.look_ahead()
    from repotector.operations.merge_check.check import merge_check, merge_matrix

    verify = watching_checks() if options.verify else None
    if options.all:
        return merge_matrix(workspace, verify)
    return merge_check(workspace, options.target, verify)


COMMAND = Command(
    TOGETHER,
    "Try merging this work with main and the other worktrees",
    run,
    arguments,
    details=(
        "Uncommitted and untracked work counts. It reports text conflicts, and what the\n"
        "gates find in the merge alone. It fetches nothing and changes nothing."
    ),
    examples=(
        "merge-check",
        "merge-check origin/release",
        "merge-check --all",
        "merge-check --verify",
    ),
)
