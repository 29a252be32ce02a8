"""`repotector graph`."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from repotector.cli.command import EXPLORE, Command
from repotector.operations.result import Result
from repotector.workspace.workspace import Workspace


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--format", choices=("text", "dot", "mermaid"), default="text")


def run(workspace: Workspace, options: Namespace) -> Result:
    workspace.look_ahead()
    from repotector.operations.graph import graph

    return graph(workspace, options.format)


COMMAND = Command(
    EXPLORE,
    "List every import between two files",
    run,
    arguments,
    details="In a drawing, a dashed arrow is a type-only or deferred import.",
    examples=("graph --json", "graph --format dot | dot -Tsvg > imports.svg"),
)
