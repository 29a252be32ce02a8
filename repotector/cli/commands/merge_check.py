"""`repotector merge-check`."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from repotector.cli.command import TOGETHER, Command
from repotector.operations.result import Result
from repotector.workspace.workspace import Workspace


def arguments(parser: ArgumentParser) -> None:
    scope = parser.add_mutually_exclusive_group()
    scope.add_argument("target", nargs="?", metavar="TARGET", help="try just this ref")
    scope.add_argument("--all", action="store_true", help="try every pair, and draw the matrix")


def run(workspace: Workspace, options: Namespace) -> Result:
    workspace.look_ahead()
    from repotector.operations.merge_check.check import merge_check, merge_matrix

    return merge_matrix(workspace) if options.all else merge_check(workspace, options.target)


COMMAND = Command(
    TOGETHER,
    "Try merging this work with main and the other worktrees",
    run,
    arguments,
    details=(
        "Uncommitted and untracked work counts. It reports text conflicts, and what the\n"
        "gates find in the merge alone. It fetches nothing and changes nothing."
    ),
    examples=("merge-check", "merge-check origin/release", "merge-check --all"),
)
