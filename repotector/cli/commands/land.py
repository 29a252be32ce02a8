"""`repotector land`."""

from __future__ import annotations

import gc
import sys
from argparse import ArgumentParser, Namespace

from repotector.base.errors import RepotectorError
from repotector.cli.check_progress import watching_checks
from repotector.cli.command import TOGETHER, Command
from repotector.cli.output import say, show
from repotector.operations.result import Result
from repotector.workspace.workspace import Workspace


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "branches",
        nargs="*",
        metavar="BRANCH",
        help="default: the queue; of two that clash, the first lands",
    )
    parser.add_argument("--watch", action="store_true", help="serve the queue until stopped")
    parser.add_argument("--dry-run", action="store_true", help="show the plan, and run no check")
    parser.add_argument("--squash", action="store_true", help="make one commit of each branch")
    parser.add_argument("--push", action="store_true", help="land on the remote's branch")
    parser.add_argument(
        "--run", action="append", default=[], metavar="CMD", help="also run this as a check"
    )


def run(workspace: Workspace, options: Namespace) -> Result:
    from repotector.operations.land.land import LandOptions, Watcher
    from repotector.operations.land.serving import land_once, watch

    if options.watch and (options.branches or options.dry_run):
        raise RepotectorError("--watch lands the queue", "name no branch, and leave out --dry-run")
    chosen = LandOptions(options.dry_run, options.squash, options.push, options.run)
    watcher = Watcher(lambda line: say(line, sys.stderr), watching_checks())
    if options.watch:
        gc.enable()
        watch(workspace, chosen, watcher, lambda report: show(report, as_json="json" in options))
    return land_once(workspace, options.branches, chosen, watcher)


COMMAND = Command(
    TOGETHER,
    "Merge the branches that pass the gates and the checks",
    run,
    arguments,
    details=(
        "The branches are merged together and checked once. One that breaks the result is\n"
        "refused with the reason, and the rest land. No branch or worktree is changed but\n"
        "the integration branch, and only --push uses the network."
    ),
    examples=(
        "land cart tax search",
        'land cart tax --run "pytest"',
        "land --watch --squash --push",
    ),
)
