"""`repotector mcp`."""

from __future__ import annotations

from argparse import Namespace

from repotector.cli.command import SERVE, Command
from repotector.workspace.workspace import Workspace


def run(workspace: Workspace, options: Namespace) -> None:
    from repotector.server.serve import serve

    serve(workspace.folder)


COMMAND = Command(
    SERVE,
    "Serve agents over MCP on stdio",
    run,
    details="An agent's client starts this; `repotector init` tells it how.",
    examples=("mcp",),
)
