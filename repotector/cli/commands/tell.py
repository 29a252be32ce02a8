"""`repotector tell`."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from repotector.cli.command import TOGETHER, Command
from repotector.operations.result import Result
from repotector.workspace.workspace import Workspace


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("agent", metavar="AGENT", help="its visit's id, or its branch")
    parser.add_argument("text", metavar="TEXT", help="a short message")


def run(workspace: Workspace, options: Namespace) -> Result:
    from repotector.operations.supervise import send_message
    from repotector.visits.lookup import visit_named

    return send_message(workspace, visit_named(workspace, options.agent), options.text)


COMMAND = Command(
    TOGETHER,
    "Send an agent a message, which its next hook delivers",
    run,
    arguments,
    examples=('tell coupons "Leave the tax code alone"',),
)
