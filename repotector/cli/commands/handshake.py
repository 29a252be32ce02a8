"""`repotector handshake`."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from repotector.cli.command import TOGETHER, Command
from repotector.operations.result import Result
from repotector.workspace.workspace import Workspace


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--who", default="cli", help="your name, as others will see it")
    parser.add_argument("--model", default="", help="the model behind you")
    parser.add_argument("--purpose", default="", help="what you came to do")


def run(workspace: Workspace, options: Namespace) -> Result:
    workspace.look_ahead()
    from repotector.operations.handshake import handshake
    from repotector.visits.caller import calling_agent

    agent = calling_agent(workspace.repo.location)
    return handshake(workspace, options.who, options.model, options.purpose, agent_key=agent)


COMMAND = Command(
    TOGETHER,
    "Open a visit and get the briefing",
    run,
    arguments,
    details="The visit ends with `depart`, or after an hour without a command for it.",
    examples=('handshake --who claude --purpose "add coupons"',),
)
