"""`repotector ui`."""

from __future__ import annotations

import sys
from argparse import ArgumentParser, Namespace

from repotector.cli.command import START, Command
from repotector.cli.output import say, write
from repotector.operations.result import Result
from repotector.workspace.workspace import Workspace


def arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--port", type=int, default=0, metavar="N", help="on 127.0.0.1 (default: a free one)")
    add("--no-open", action="store_true", help="print the link, and open no browser")
    add("--export", metavar="FILE", help="write a read-only copy in one HTML file, and stop")


def run(workspace: Workspace, options: Namespace) -> Result | None:
    location = workspace.repo.location
    if options.export is not None:
        from repotector.operations.ui.export import export
        from repotector.ui.page import page

        return export(workspace, options.export, page)
    import json

    from repotector.ui.serve import serve

    def announce(link: str) -> None:
        if "json" in options:
            print(json.dumps({"url": link}), flush=True)
        else:
            # The token in the link is ours to show, so it goes round the redaction.
            write(link, sys.stdout)
            say("The control room is open at this link. Ctrl-C closes it.")

    serve(location, options.port, announce, open_browser=not options.no_open)
    return None


COMMAND = Command(
    START,
    "Open the control room in your browser",
    run,
    arguments,
    details=(
        "Shows who is inside, where worktrees collide, the map, the gates, the decisions and the "
        "journal, live. Only this machine can reach it, and only with the link that it prints."
    ),
    examples=("ui", "ui --port 7878 --no-open", "ui --export control-room.html"),
)
