"""What a command declares. Its module's name is its name, with `_` for `-`."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple

from repotector.base.modules import names_in

if TYPE_CHECKING:
    from repotector.operations.result import Result
    from repotector.workspace.workspace import Workspace

START, SET_UP, EXPLORE, GUARD = "See it", "Set up", "Explore the code", "Guard it"
TOGETHER, REMEMBER, SERVE = "Work together", "Remember why", "Serve agents"
GROUPS = (START, SET_UP, EXPLORE, GUARD, TOGETHER, REMEMBER, SERVE)


class Command(NamedTuple):
    group: str
    summary: str
    """One line of at most 58 characters, for the list of commands."""
    run: Callable[[Workspace, Namespace], Result | None]
    """Runs the command. It imports its operation only when called, so that `--help` stays fast."""
    arguments: Callable[[ArgumentParser], object] = lambda parser: None
    details: str = ""
    examples: tuple[str, ...] = ()
    """Example command lines, each without the leading `repotector`."""


def command_names() -> list[str]:
    return names_in(__file__, "commands")


def load_command(name: str) -> Command:
    command: Command = import_module(f"repotector.cli.commands.{name.replace('-', '_')}").COMMAND
    return command
