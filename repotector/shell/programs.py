"""The programs that a command line runs: each with its arguments, folder and settings."""

import os
from collections.abc import Iterator

from repotector.shell.budget import Budget
from repotector.shell.folders import WorkingFolder, file_in, root_of
from repotector.shell.syntax import ENTER, LEAVE, SimpleCommand, assignments, parse
from repotector.shell.words import UNKNOWN

_KEYWORDS = frozenset("! { } if then elif else fi do done while until esac coproc".split())
_SHELLS = ("sh", "bash", "zsh", "dash", "ksh")
_POWERSHELLS = ("pwsh", "powershell", "cmd")
# Programs that run another one, each with its options that take a value.
_WRAPPERS = {
    **dict.fromkeys(("command", "builtin", "exec", "nohup", "time", "stdbuf", "setsid"), ""),
    "uvx": "--from --with --spec --python --project --directory",
    "env": "-u -C --chdir",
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

    def __init__(
        self, simple: SimpleCommand, folder: str, settings: dict[str, str], previous: "Run | None"
    ) -> None:
        self.folder = folder
        self.computed_folder = ""
        """The computed folder that it runs in, if any. `folder` is then the last known one."""
        self.settings = dict(settings)
        """The variables that the line sets for it."""
        self.previous = previous
        self.simple = simple
        self.inputs, self.outputs, self.truncated = simple.inputs, simple.outputs, simple.truncated
        program, *self.arguments = self._unwrapped(simple.words) or [""]
        self.program = _program_name(program)

    def _unwrapped(self, words: list[str]) -> list[str]:
        at = 0
        valued: list[str] | None = None  # The last wrapper's options that take a value.
        from_stdin: list[str] = []
        stand_in = ""  # What `xargs -I` replaces.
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
                    from_stdin = self._piped_words()
            elif word == "function" or (program.startswith("py") and following == "-m"):
                at += 1
            elif valued is not None and (word[:1] in "-0123456789" or word in _RUN):
                if name in ("-C", "--chdir", "--directory") and UNKNOWN not in (value or following):
                    self.folder = self.file(value or following)
                if word.startswith("-I"):
                    stand_in = word[2:] or following
                at += 1 if word in valued else 0
            elif word not in _KEYWORDS:
                if not (stand_in and from_stdin):
                    return words[at:] + from_stdin
                item = from_stdin[0] if len(from_stdin) == 1 else UNKNOWN
                return [each.replace(stand_in, item, 1) for each in words[at:]]
            at += 1
        return []

    def _piped_words(self) -> list[str]:
        source = self.previous and self.previous.simple
        return (source.printed or UNKNOWN).split() if source and source.is_piped else [UNKNOWN]

    @property
    def lister(self) -> "Run | None":
        """The command whose output gives this one its computed words, directly or in a loop."""
        source = self.previous
        if source and source.program in ("for", "read", ""):
            source = source.previous
        return (
            source if source and (source.simple.is_piped or source.simple.is_substituted) else None
        )

    def has(self, letters: str, *names: str) -> bool:
        """Whether one of these short options is given, or a long one that starts with a name."""
        return any(
            word.startswith(names) if word.startswith("--") else not {*letters}.isdisjoint(word)
            for word in self.arguments
            if word.startswith("-")
        )

    def value(self, letter: str, name: str) -> str:
        """The value of the option with this letter or long name. Empty if it is not given."""
        for word, following in zip(self.arguments, [*self.arguments[1:], ""], strict=False):
            if word.startswith(f"{name}="):
                return word.partition("=")[2]
            if word == name or (word[:1] == "-" and word[1:2] != "-" and word.endswith(letter)):
                return following
        return ""

    @property
    def operands(self) -> list[str]:
        return [word for word in self.arguments if not word.startswith("-")]

    def file(self, word: str) -> str:
        return file_in(self.folder, word)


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
    # Of the environment only paths are taken, so that no secret gets into a message or a file.
    known = {name: value for name, value in os.environ.items() if os.path.isabs(value)}
    variables = {**known, "HOME": os.path.expanduser("~"), **settings}
    reader = _Reader(WorkingFolder(folder, variables), settings, aliases)
    parse(line, variables, budget, reader.observe)
    for run in reader.runs:
        if script := _script(run, run.simple.stdin):
            is_windows = run.program in _POWERSHELLS or (is_powershell and run.program == "eval")
            yield from _runs(script, is_windows, run.folder, run.settings, budget, depth + 1)
            run.program, run.arguments = "", []
        yield run


class _Reader:
    """Makes a `Run` of each command as it is parsed, with the folder and settings of the moment."""

    def __init__(
        self, folder: WorkingFolder, settings: dict[str, str], aliases: dict[str, str]
    ) -> None:
        self.runs: list[Run] = []
        self._folder, self._settings, self._aliases = folder, settings, aliases
        self._outer: list[tuple[str, str]] = []

    def observe(self, simple: SimpleCommand) -> None:
        folder = self._folder
        if simple is ENTER:
            self._outer.append((folder.path, folder.computed))
        elif simple is LEAVE:
            path, computed = self._outer.pop()
            if path != folder.path:
                folder.go(path)
            folder.computed = computed
        else:
            run = Run(simple, folder.path, self._settings, self.runs[-1] if self.runs else None)
            run.program = self._aliases.get(run.program, run.program)
            run.computed_folder = folder.computed
            self.runs.append(run)
            simple.printed = _printed(run)
            folder.follow(run.program, run.arguments)
            if run.program in ("", "export"):
                run.settings.update(assignments(run.operands))
                self._settings = run.settings


def _printed(run: Run) -> str | None:
    """What the few programs print that are used to spell a path."""
    word = run.operands[0] if len(run.operands) == 1 else UNKNOWN
    match run.program:
        case "cd" | "pushd":
            return ""
        case "pwd" if not run.computed_folder:
            return run.folder
        case "echo":
            return " ".join(run.operands)
        case "printf" if run.arguments[:1] in (["%s\\n"], ["%s\\0"], ["%s"]):
            return " ".join(run.arguments[1:])
        case "mktemp":
            return "/dev/null/mktemp"  # All that matters is that it lies in no worktree.
        case "git" if run.arguments[-2:] == ["rev-parse", "--show-toplevel"]:
            folder = run.value("C", "-C")
            return None if run.computed_folder or UNKNOWN in folder else root_of(run.file(folder))
        case "dirname" if UNKNOWN not in word:
            return os.path.dirname(word.rstrip("/")) or "."
        case "basename" if run.operands and UNKNOWN not in "".join(run.operands):
            path, suffix, *_ = *run.operands, ""
            return os.path.basename(path.rstrip("/")).removesuffix(suffix)
        case "realpath" | "readlink" if UNKNOWN not in word:
            return os.path.realpath(run.file(word))
    return None


def _script(run: Run, stdin: str) -> str:
    """The script that a shell, `eval` or `trap` is given to run. Empty for any other program."""
    if run.program == "trap":
        return "".join(run.operands[:-1][:1])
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
