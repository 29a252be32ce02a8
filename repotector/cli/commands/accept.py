"""`repotector accept`."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from repotector.base.errors import RepotectorError
from repotector.cli.command import GUARD, Command
from repotector.operations.result import Result
from repotector.workspace.workspace import Workspace


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "findings",
        nargs="*",
        metavar="FINDING",
        help="an id from `gates`, a file with one finding, or a protected path",
    )
    parser.add_argument("--why", required=True, help="the reason, which is kept with it")
    parser.add_argument("--base", metavar="REF", help="also look in `gates --base REF`")
    parser.add_argument("--branch", metavar="REF", help="approve all that `land` holds it for")


def run(workspace: Workspace, options: Namespace) -> Result:
    if bool(options.findings) == bool(options.branch):
        raise RepotectorError("name either findings or a --branch", "see `repotector accept -h`")
    if options.branch:
        from repotector.operations.land.approval import approve_branch

        return approve_branch(workspace, options.branch, options.why)
    from repotector.operations.accept import accept

    return accept(workspace, options.findings, options.why, options.base)


COMMAND = Command(
    GUARD,
    "Waive a finding, or approve a protected path",
    run,
    arguments,
    details=(
        "A waiver is an entry in the intent. The approval of a protected path stays in\n"
        "this clone, and covers the file as it is now. If no change waits for approval, it\n"
        "covers the next one on this branch. CI asks a maintainer about both."
    ),
    examples=(
        'accept 3fa9c21b07 --why "split in the next release"',
        'accept LICENSE --why "new year"',
        'accept --branch ci-cache --why "reviewed the workflow"',
    ),
)
