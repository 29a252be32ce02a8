"""`repotector demo`."""

from __future__ import annotations

from argparse import Namespace

from repotector.cli.command import START, Command
from repotector.cli.output import say
from repotector.operations.result import Result
from repotector.workspace.workspace import Workspace


def run(workspace: Workspace, options: Namespace) -> Result:
    import signal

    from repotector.operations.demo.story import demo

    # Like Ctrl-C, so that the temporary repository is removed.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    return demo((lambda text: None) if "json" in options else say)


COMMAND = Command(
    START,
    "Watch it guard two agents, in a temporary repository",
    run,
    details="Runs the real commands, from any folder. It touches nothing of yours.",
    examples=("demo", "demo | less"),
)
