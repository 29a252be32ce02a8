"""`repotector uninstall`."""

from __future__ import annotations

import sys
from argparse import ArgumentParser, Namespace

from repotector.base.errors import RepotectorError
from repotector.base.hints import TYPE_CHECKING
from repotector.cli.command import SET_UP, Command
from repotector.cli.output import say
from repotector.operations.result import Result
from repotector.workspace.workspace import Workspace

if TYPE_CHECKING:
    from repotector.operations.rescue import LostWork


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--dry-run", action="store_true", help="list the changes, and make none")
    parser.add_argument(
        "--user", action="store_true", help="instead, take out the hooks in your home folder"
    )


def run(workspace: Workspace, options: Namespace) -> Result:
    if options.user:
        from repotector.operations.user_level import uninstall_for_user

        return uninstall_for_user(dry_run=options.dry_run)
    from repotector.operations.uninstall import uninstall

    return uninstall(
        workspace, dry_run=options.dry_run, may_remove=lambda lost: _may_remove(lost, options)
    )


def _may_remove(lost: LostWork, options: Namespace) -> bool:
    """Name the work while it still exists, and ask the person at the terminal if there is one."""
    named = "\n".join(["This saved work is in no commit and not on disk:", *lost.lines()])
    if not (sys.stdin.isatty() and sys.stderr.isatty()):
        try:
            say(named, sys.stderr if "json" in options else sys.stdout)
        except RepotectorError:
            return False
        return True
    say(f"{named}\nRemove it for good? [y/N]", sys.stderr)
    return sys.stdin.readline().strip().lower() in ("y", "yes")


COMMAND = Command(
    SET_UP,
    "Take out the wiring, and give your files back",
    run,
    arguments,
    details="An intent that you edited, your decisions and the register are kept, and listed.",
    examples=("uninstall --dry-run", "uninstall"),
)
