"""Parsers, help texts, and what to say when a command is mistyped."""

from __future__ import annotations

import argparse
import re
import sys
from typing import Any, NoReturn

from repotector.base.errors import RepotectorError, did_you_mean, nearest_word
from repotector.base.text import one_line
from repotector.cli.command import GROUPS, Command, command_names, load_command
from repotector.cli.output import write

_WIDTH = 80
# What people and agents try first, from other tools and from our MCP tools' names.
_OTHER_WORDS = {
    "check": "gates",
    "check-decided": "decisions check",
    "dashboard": "ui",
    "install": "init",
    "lint": "gates",
    "log": "journal",
    "record-decision": "decisions add",
    "search": "atlas-query",
    "serve": "mcp",
    "setup": "init",
    "status": "register",
    "unlock": "lock --off",
    "version": "--version",
}


class Parser(argparse.ArgumentParser):
    def __init__(self, **options: Any) -> None:
        # A fixed width spares every command the import of shutil.
        def formatter(prog: str) -> argparse.HelpFormatter:
            return argparse.RawDescriptionHelpFormatter(prog, width=_WIDTH)

        self.declared: list[argparse.Action] = []
        """Every argument, in the order in which it was added. Argparse's own list is private."""
        super().__init__(**options, formatter_class=formatter, allow_abbrev=False, add_help=False)
        common = self.add_argument_group("for every command")
        # Suppressed, so that a subcommand's default does not undo the flag given before it.
        common.add_argument(
            "--json", action="store_true", default=argparse.SUPPRESS, help="answer in JSON"
        )
        common.add_argument("-h", "--help", action="help", help="show this help")

    def add_argument(self, *names: Any, **options: Any) -> argparse.Action:
        self.declared.append(super().add_argument(*names, **options))
        return self.declared[-1]

    def add_subparsers(self, **options: Any) -> Any:
        self.declared.append(super().add_subparsers(**options))
        return self.declared[-1]

    def add_argument_group(self, title: str | None = None, *more: Any, **options: Any) -> Any:
        title = "arguments" if title == "positional arguments" else title
        return self._watched(super().add_argument_group(title, *more, **options))

    def add_mutually_exclusive_group(self, **options: Any) -> Any:
        return self._watched(super().add_mutually_exclusive_group(**options))

    def _watched(self, group: Any) -> Any:
        """`group`, with what is added to it also noted in `declared`."""
        add = group.add_argument

        def add_and_note(*names: Any, **options: Any) -> argparse.Action:
            self.declared.append(add(*names, **options))
            return self.declared[-1]

        group.add_argument = add_and_note
        return group

    def format_help(self, formatter: object = None) -> str:  # Python 3.15 added the parameter.
        from textwrap import fill

        paragraphs = (self.description or "").split("\n\n")
        self.description = "\n\n".join(fill(each, _WIDTH) for each in paragraphs)
        needed = [each for each in self.declared if each.required or not each.option_strings]
        usage = self.formatter_class(prog=self.prog)
        usage.add_usage(None, needed, [], prefix="")
        arguments = " ".join(usage.format_help().split()).removeprefix(self.prog)
        self.usage = f"%(prog)s [OPTIONS]{arguments}"
        return "\n".join([super().format_help(), *self._examples()])

    def print_help(self, file: object = None) -> None:
        write(self.format_help().rstrip("\n"), sys.stdout)

    def _examples(self) -> list[str]:
        """The examples for the help text. An action such as `decisions add` shows only its own."""
        _, name, *action = self.prog.split()
        fitting = [
            _continued(f"repotector {example}")
            for example in load_command(name).examples
            if example.split()[1 : len(action) + 1] == action
        ]
        return ["examples:", *fitting, ""] if fitting else []

    def error(self, message: str) -> NoReturn:
        hint = f"see `{self.prog} --help`"
        if unknown := re.match(r"unrecognized arguments: (?:.* )??(--[^\s=]+)", message):
            parsers = (self, *actions_of(self).values())
            known = {
                o for each in parsers for action in each.declared for o in action.option_strings
            }
            hint = did_you_mean(unknown[1], known, hint) if unknown[1] not in known else hint
        elif wrong := re.search(r"invalid choice: (.*) \(choose from (.*)\)", message):
            word, choices = wrong[1].strip("'"), wrong[2].replace("'", "").split(", ")
            message = f'{message[: wrong.start()]}there is no "{word}"'
            hint = did_you_mean(word, choices, f"choose from {', '.join(choices)}")
        raise RepotectorError(one_line(message, 400), hint)


def _continued(example: str) -> str:
    """The example, continued with a backslash before an option where it is too long for a line."""
    first, *options = re.split(r' (?=--)(?=(?:[^"]*"[^"]*")*[^"]*$)', example)
    lines = [f"  {first}"]
    for option in options:
        if len(lines[-1]) + len(option) + 3 > _WIDTH:
            lines[-1] += " \\"
            lines.append("     ")
        lines[-1] += f" {option}"
    return "\n".join(lines)


def actions_of(parser: Parser) -> dict[str, Parser]:
    tables = (each.choices for each in parser.declared if isinstance(each.choices, dict))
    return next(tables, {})


def parser_for(name: str, command: Command) -> Parser:
    description = f"{command.summary}.\n\n{command.details}".strip()
    parser = Parser(prog=f"repotector {name}", description=description)
    command.arguments(parser)
    return parser


def unknown_command(word: str) -> RepotectorError:
    kind = "option" if word.startswith("-") else "command"
    meant = _meant(word.lower().replace("_", "-"))
    hint = f'did you mean "{meant}"?' if meant else "see `repotector --help`"
    return RepotectorError(f'unknown {kind} "{one_line(word)}"', hint)


def _meant(word: str) -> str | None:
    """The likeliest command or option, by the surest kind of guess that has one."""
    if word.startswith("-"):
        return nearest_word(word, ("--help", "--version", "--json", "-C"))
    parsers = {name: parser_for(name, load_command(name)) for name in command_names()}
    guesses = (
        word if word in parsers else None,
        _OTHER_WORDS.get(word),
        *(f"{name} {word}" for name, parser in parsers.items() if word in actions_of(parser)),
        nearest_word(word, parsers, 0.75),
        *(name for name in parsers if word in name.split("-") or name in word.split("-")),
        *(name for name in parsers if name.startswith(word)),
        nearest_word(word, parsers),
    )
    return next(filter(None, guesses), None)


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
    lines += [
        "",
        "New here? Run `repotector demo`, then `repotector init` in your repository.",
        "`repotector COMMAND --help` gives examples.",
        "Exit status: 0 pass, 1 findings or refusal, 2 could not tell or wrong usage.",
    ]
    return "\n".join(lines)
