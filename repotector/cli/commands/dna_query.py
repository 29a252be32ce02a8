"""`repotector dna-query`."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from repotector.cli.command import EXPLORE, Command
from repotector.operations.result import Result
from repotector.workspace.workspace import Workspace


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("topic", nargs="*", metavar="WORD", help="a topic, or a clause's id")
    parser.add_argument("--clause", default="", metavar="ID", help="only this clause")


def run(workspace: Workspace, options: Namespace) -> Result:
    workspace.look_ahead()
    from repotector.operations.dna.queries import dna_query

    return dna_query(workspace, options.clause, " ".join(options.topic))


COMMAND = Command(
    EXPLORE,
    "Look up what the repository is meant to do",
    run,
    arguments,
    examples=("dna-query", "dna-query refunds"),
)
