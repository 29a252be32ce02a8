"""Which visit a command acts for."""

from __future__ import annotations

import os
import sys
from argparse import ArgumentParser

from repotector.cli.command import EXPLORE, GUARD, REMEMBER, Command
from repotector.cli.output import say
from repotector.workspace.workspace import Workspace


def add_visit_option(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--visit",
        metavar="ID",
        help="from the handshake (default: $REPOTECTOR_VISIT, or the one opened here by command)",
    )


def count_as_activity(workspace: Workspace, command: Command) -> None:
    """Renew the caller's visit after a command, and show the messages that waited for it.

    Unless a visit is named, commands that only watch the register do not count, so that they keep
    nobody else's visit alive.
    """
    named = os.environ.get("REPOTECTOR_VISIT", "")
    if "repo" not in vars(workspace) or not (named or command.group in (EXPLORE, GUARD, REMEMBER)):
        return
    state = workspace.repo.location.state_dir
    if any(os.path.exists(os.path.join(state, name)) for name in ("register.db", "team")):
        from repotector.visits.activity import note_activity

        for message in note_activity(workspace, named):
            say(message, sys.stderr)
