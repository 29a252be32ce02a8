"""The programs that a command line runs: each with its arguments, folder and settings."""

import os
from collections.abc import Iterator

from repotector.base import paths
from repotector.git.location import locate
from repotector.shell.syntax import (
    ENTER,
    LEAVE,
    TOP_LEVEL,
    UNKNOWN,
    Budget,
    SimpleCommand,
    assignments,
    parse,
)

_KEYWORDS = frozenset("! { } if then elif else fi do done while until esac coproc".split())
_SHELLS = ("sh", "bash", "zsh", "dash", "ksh")
_POWERSHELLS = ("pwsh", "powershell", "cmd")
# Programs that run another one, each with its options that take a value.
_WRAPPERS = {
    **dict.fromkeys(("command", "builtin", "exec", "nohup", "time", "stdbuf", "setsid"), ""),
    "uvx": "--from --with --spec --python --project",
    "env": "-u",
    "sudo": "-u -g",
    "nice": "-n",
    "timeout": "-k -s",
    "xargs": "-n -I -P -L -d -a",
    "npx": "-p",
}
_RUNNERS = ("uv", "pipx", "poetry", "pdm")
_RUN = ("run", "tool")


class Run:
    """One simple command, without the wrappers and keywords before it."""

    def __init__(self, simple: SimpleCommand, folder: str, settings: dict[str, str]) -> None:
        self.folder = folder
        self.settings = dict(settings)
        """The variables that the line sets for it."""
        self.inputs, self.outputs = simple.inputs, simple.outputs
        program, *self.arguments = self._unwrapped(simple.words) or [""]
        self.program = _program_name(program)

    def _unwrapped(self, words: list[str]) -> list[str]:
        at = 0
        valued: list[str] | None = None  # The last wrapper's options that take a value.
        from_stdin: list[str] = []
        while at < len(words):
            word = words[at]
            following = words[at + 1] if at + 1 < len(words) else ""
            name, equals, value = word.partition("=")
            program = _program_name(word)
            if equals and name.isidentifier():
                self.settings[name] = value
            elif program in _WRAPPERS or (program in _RUNNERS and following in _RUN):
                valued = _WRAPPERS.get(program, _WRAPPERS["uvx"]).split()
                if program == "xargs":
                    from_stdin.append(UNKNOWN)
            elif word == "function" or (program.startswith("py") and following == "-m"):
                at += 1
            elif valued is not None and (word[:1] in "-0123456789" or word in _RUN):
                at += 1 if word in valued else 0
            elif word not in _KEYWORDS:
                return words[at:] + from_stdin
            at += 1
        return []

    @property
    def operands(self) -> list[str]:
        return [word for word in self.arguments if not word.startswith("-")]

    def file(self, word: str) -> str:
        return file_in(self.folder, word)


def file_in(folder: str, word: str) -> str:
    """The absolute path that a word names. If it is too long for any system, `folder` instead."""
    if word.startswith(TOP_LEVEL) and (location := locate(os.path.realpath(folder))):
        word = location.root + word[1:]
    file = os.path.normpath(paths.absolute(folder, word))
    return file if len(file) < paths.LONGEST else folder


def _program_name(word: str) -> str:
    """The program's name in lower case, without its folder or `.exe`.

    Windows and macOS find a program whatever its letter case.
    """
    name = word.replace("\\", "/").rpartition("/")[2].lower()
    return name[:-4] if name.endswith((".exe", ".cmd")) else name


def runs_of(line: str, folder: str, *, is_powershell: bool = False) -> Iterator[Run]:
    """Each program that the line runs, following `cd` and looking into `sh -c` and `eval`.

    Raises LimitError if the line is too long or too deeply nested.
    """
    return _runs(line, is_powershell, folder, {}, Budget(), 0)


def _runs(
    line: str,
    is_powershell: bool,
    folder: str,
    settings: dict[str, str],
    budget: Budget,
    depth: int,
) -> Iterator[Run]:
    budget.spend(characters=len(line), depth=depth)
    aliases: dict[str, str] = {}
    if is_powershell:
        from repotector.shell import powershell

        line, aliases = powershell.as_posix(line), powershell.PROGRAMS
    outer: list[str] = []
    pushed: list[str] = []
    previous = folder
    for simple in parse(line, {"HOME": os.path.expanduser("~"), **settings}, budget):
        if simple is ENTER:
            outer.append(folder)
            continue
        if simple is LEAVE:
            folder = outer.pop()
            continue
        run = Run(simple, folder, settings)
        run.program = aliases.get(run.program, run.program)
        if run.program in ("cd", "pushd"):
            if run.program == "pushd":
                pushed.append(folder)
            target = next(iter(run.operands), previous if run.arguments else "~")
            if UNKNOWN not in target:
                previous, folder = folder, run.file(os.path.expanduser(target))
        elif run.program == "popd":
            folder = pushed.pop() if pushed else folder
        elif script := _script(run, simple.stdin):
            is_windows = run.program in _POWERSHELLS or (is_powershell and run.program == "eval")
            yield from _runs(script, is_windows, folder, run.settings, budget, depth + 1)
            run.program, run.arguments = "", []
        elif run.program in ("", "export"):
            run.settings.update(assignments(run.operands))
            settings = run.settings
        yield run


def _script(run: Run, stdin: str) -> str:
    """The script that a shell or `eval` is given to run. Empty for any other program."""
    if run.program == "eval":
        return " ".join(run.arguments)
    for at, word in enumerate(run.arguments, 1):
        if run.program in _POWERSHELLS and word.lower() in ("-c", "-command", "/c", "//c"):
            return " ".join(run.arguments[at:])
        is_short_option = word.startswith("-") and not word.startswith("--")
        if run.program in _SHELLS and is_short_option and "c" in word:
            return next((each for each in run.arguments[at:] if not each.startswith("-")), "")
    reads_stdin = "-s" in run.arguments or {*run.operands} <= {"pipefail"}
    return stdin if run.program in _SHELLS and reads_stdin else ""
