"""`repotector hook`. In its usual form it is served from `__main__`, which is quicker."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from repotector.cli.command import SERVE, Command
from repotector.workspace.workspace import Workspace


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("client", metavar="CLIENT", help="the client whose settings run this")
    parser.add_argument(
        "event", metavar="EVENT", nargs="?", default="", help="if the payload does not name it"
    )


def run(workspace: Workspace, options: Namespace) -> None:
    from repotector.hooks.run import serve

    serve(workspace.folder, options.client, options.event)


COMMAND = Command(
    SERVE,
    "Answer one hook call of an agent's client",
    run,
    arguments,
    details=(
        "An agent's client runs this with a payload on stdin; `repotector init` tells it how. "
        "It always exits with 0. REPOTECTOR_HOOKS=off switches it off."
    ),
    examples=("hook claude < payload.json",),
)
