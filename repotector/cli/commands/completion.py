"""`repotector completion`."""

from __future__ import annotations

import sys
from argparse import ArgumentParser, Namespace

from repotector.cli.command import SET_UP, Command
from repotector.cli.completion import SCRIPTS
from repotector.cli.output import write
from repotector.workspace.workspace import Workspace


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("shell", choices=tuple(SCRIPTS), help="the shell that will read it")


def run(workspace: Workspace, options: Namespace) -> None:
    script = SCRIPTS[options.shell]
    if "json" in options:
        import json

        script = json.dumps({"script": script})
    write(script, sys.stdout)


COMMAND = Command(
    SET_UP,
    "Print the script that lets Tab complete these commands",
    run,
    arguments,
    details="The script asks the installed command, so it stays right after an upgrade.",
    examples=(
        "completion bash >> ~/.bashrc",
        "completion zsh >> ~/.zshrc",
        "completion fish > ~/.config/fish/completions/repotector.fish",
    ),
)
