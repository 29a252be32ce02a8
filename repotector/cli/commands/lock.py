"""`repotector lock`."""

from __future__ import annotations

import sys
from argparse import ArgumentParser, Namespace

from repotector.base.errors import RepotectorError
from repotector.base.text import decode
from repotector.cli.command import SET_UP, Command
from repotector.operations.result import Result
from repotector.workspace.workspace import Workspace


def arguments(parser: ArgumentParser) -> None:
    choice = parser.add_mutually_exclusive_group()
    choice.add_argument("--off", action="store_true", help="remove the lock")
    choice.add_argument("--status", action="store_true", help="say whether there is one")


def run(workspace: Workspace, options: Namespace) -> Result:
    from repotector.operations.lock import change_lock, lock_status

    if options.status:
        return lock_status(workspace)
    return change_lock(workspace, _ask, off=options.off)


def _ask(is_new: bool) -> str:
    if not sys.stdin.isatty():
        return decode(sys.stdin.buffer.readline()).rstrip("\r\n")
    from getpass import getpass

    try:
        passphrase = getpass("New passphrase: " if is_new else "Passphrase in force: ")
        if is_new and getpass("Once more: ") != passphrase:
            raise RepotectorError("the two passphrases differ, so nothing has changed")
    except EOFError:
        raise RepotectorError("no passphrase was given, so nothing has changed") from None
    return passphrase


COMMAND = Command(
    SET_UP,
    "Put the MCP tools behind a passphrase",
    run,
    arguments,
    details=(
        "Asks for the passphrase, or reads it from stdin. To change it, give the old one and "
        "then the new one, a line each."
    ),
    examples=("lock", "lock --status", "lock --off"),
)
