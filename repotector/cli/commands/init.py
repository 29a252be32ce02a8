"""`repotector init`."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from repotector.base.errors import RepotectorError
from repotector.cli.command import SET_UP, Command
from repotector.operations.result import Result
from repotector.workspace.workspace import Workspace


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--dry-run", action="store_true", help="show the changes, and make none")
    parser.add_argument("--local", action="store_true", help="leave nothing to commit")
    parser.add_argument(
        "--user",
        action="store_true",
        help="instead, put hooks in your home folder, for clients that need them in a subfolder",
    )
    parser.add_argument(
        "--scope",
        action="extend",
        nargs="+",
        default=[],
        metavar="FOLDER",
        help="guard only this part of the repository",
    )
    parser.add_argument(
        "--client",
        action="extend",
        nargs="+",
        default=[],
        metavar="NAME",
        help="wire these: claude, codex, gemini, copilot, cursor, vscode, opencode",
    )


def run(workspace: Workspace, options: Namespace) -> Result:
    clients = [name for names in options.client for name in names.split(",")]
    if options.user:
        from repotector.operations.user_level import install_for_user

        if options.local or options.scope:
            raise RepotectorError("--user sets no repository up", "leave out --local and --scope")
        return install_for_user(clients, dry_run=options.dry_run)
    from repotector.operations.init import init

    return init(
        workspace,
        dry_run=options.dry_run,
        local=options.local,
        scope=options.scope,
        clients=clients,
    )


COMMAND = Command(
    SET_UP,
    "Set this repository up, and wire its agents",
    run,
    arguments,
    details=(
        "Writes the intent and the baseline, and wires the clients that the repository or "
        "this machine shows signs of. Running it again changes nothing."
    ),
    examples=(
        "init",
        "init --dry-run",
        "init --local --client claude",
        "init --scope apps/web",
        "init --user",
    ),
)
