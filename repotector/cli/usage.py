"""Parsers and help texts."""

from __future__ import annotations

import argparse
from typing import Any, NoReturn

from repotector.base.errors import RepotectorError, did_you_mean
from repotector.base.text import one_line
from repotector.cli.command import GROUPS, Command, command_names, load_command

_WIDTH = 80


class Parser(argparse.ArgumentParser):
    def __init__(self, **options: Any) -> None:
        # A fixed width spares every command the import of shutil.
        def formatter(prog: str) -> argparse.HelpFormatter:
            return argparse.RawDescriptionHelpFormatter(prog, width=_WIDTH)

        super().__init__(**options, formatter_class=formatter, allow_abbrev=False)
        # Suppressed, so that a subcommand's default does not undo the flag given before it.
        self.add_argument(
            "--json", action="store_true", default=argparse.SUPPRESS, help="answer in JSON"
        )

    def error(self, message: str) -> NoReturn:
        hint = f"see `{self.prog} --help`"
        if message.startswith("unrecognized arguments: --"):
            option = message.split()[2].partition("=")[0]
            hint = did_you_mean(option, self._option_string_actions, hint)
        raise RepotectorError(one_line(message, 400), hint)


def parser_for(name: str, command: Command) -> Parser:
    examples = "".join(f"\n  repotector {example}" for example in command.examples)
    parser = Parser(
        prog=f"repotector {name}",
        description=f"{command.summary}.\n\n{command.details}".strip(),
        epilog=f"examples:{examples}" if examples else None,
    )
    command.arguments(parser)
    return parser


def overview() -> str:
    commands = {name: load_command(name) for name in command_names()}
    lines = [
        "usage: repotector [-C DIR] COMMAND [--json] [...]",
        "",
        "A guardian for repositories that coding agents share.",
    ]
    for group in GROUPS:
        rows = [f"  {n:<16} {c.summary}" for n, c in commands.items() if c.group == group]
        lines += ["", f"{group}:", *rows] if rows else []
    return "\n".join(
        [
            *lines,
            "",
            "Start with `repotector init`. `repotector COMMAND --help` gives examples.",
            "Exit status: 0 pass, 1 findings or refusal, 2 could not tell or wrong usage.",
        ]
    )
