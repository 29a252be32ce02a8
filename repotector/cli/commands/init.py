"""`repotector init`."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from repotector.cli.command import SET_UP, Command
from repotector.operations.result import Result
from repotector.workspace.workspace import Workspace


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--dry-run", action="store_true", help="show the changes, and make none")
    parser.add_argument("--local", action="store_true", help="leave nothing to commit")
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
        help="wire these: claude, codex, gemini, copilot, cursor",
    )


def run(workspace: Workspace, options: Namespace) -> Result:
    from repotector.operations.init import init

    clients = [name for names in options.client for name in names.split(",")]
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
    examples=("init", "init --dry-run", "init --local --client claude", "init --scope apps/web"),
)
