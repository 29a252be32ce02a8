"""The programs that a command line runs: each with its arguments, folder and settings."""

import os
from collections.abc import Iterator

from repotector.operations.guard.shell.syntax import ENTER, LEAVE, UNKNOWN, Simple, parse

_KEYWORDS = frozenset("! { } if then elif else fi do done while until esac".split())
_SHELLS = ("sh", "bash", "zsh", "dash", "ksh")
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
_RUNNERS, _RUN = ("uv", "pipx", "poetry", "pdm"), {"run", "tool"}
_DEEPEST = 5


class Run:
    def __init__(self, simple: Simple, folder: str, settings: dict[str, str]) -> None:
        self.folder = folder
        self.settings = dict(settings)
        """The variables that the line sets for it."""
        self.inputs, self.outputs = simple.inputs, simple.outputs
        program, *self.arguments = self._unwrapped(simple.words) or [""]
        self.program = os.path.basename(program).removesuffix(".exe")

    def _unwrapped(self, words: list[str]) -> list[str]:
        at, valued, tail = 0, None, []
        while at < len(words):
            word = words[at]
            name, equals, value = word.partition("=")
            program = os.path.basename(word)
            if equals and name.isidentifier():
                self.settings[name] = value
            elif program in _WRAPPERS or (program in _RUNNERS and {*words[at + 1 : at + 2]} & _RUN):
                valued = _WRAPPERS.get(program, _WRAPPERS["uvx"]).split()
                tail += [UNKNOWN] * (program == "xargs")
            elif program.startswith("python") and words[at + 1 : at + 2] == ["-m"]:
                at += 1
            elif valued is not None and (word[:1] in "-0123456789" or word in _RUN):
                at += word in valued
            elif word not in _KEYWORDS:
                return words[at:] + tail
            at += 1
        return []

    @property
    def operands(self) -> list[str]:
        return [word for word in self.arguments if not word.startswith("-")]

    def file(self, word: str) -> str:
        return os.path.normpath(os.path.join(self.folder, word))


def runs_of(line: str, folder: str, settings: dict[str, str], depth: int = 0) -> Iterator[Run]:
    """Follows `cd`, and looks into `sh -c` and `eval`."""
    outer: list[str] = []
    pushed: list[str] = []
    previous, settings = folder, dict(settings)
    for simple in parse(line, {"HOME": os.path.expanduser("~"), **settings}):
        if simple.words == [ENTER]:
            outer.append(folder)
            continue
        if simple.words == [LEAVE]:
            folder = outer.pop() if outer else folder
            continue
        run = Run(simple, folder, settings)
        if run.program in ("cd", "pushd"):
            pushed += [folder] * (run.program == "pushd")
            target = next(iter(run.operands), previous if run.arguments else "~")
            if UNKNOWN not in target:
                previous, folder = folder, run.file(os.path.expanduser(target))
        elif run.program == "popd":
            folder = pushed.pop() if pushed else folder
        elif (script := _script(run, simple.stdin)) and depth < _DEEPEST:
            yield from runs_of(script, folder, run.settings, depth + 1)
            run.program, run.arguments = "", []
        elif run.program in ("", "export"):
            run.settings.update(word.partition("=")[::2] for word in run.operands if "=" in word)
            settings = run.settings
        yield run


def _script(run: Run, stdin: str) -> str:
    if run.program == "eval":
        return " ".join(run.arguments)
    if run.program not in _SHELLS:
        return ""
    for at, word in enumerate(run.arguments):
        if word.startswith("-") and word[1:2] != "-" and "c" in word:
            return next((each for each in run.arguments[at:] if not each.startswith("-")), "")
    return "" if run.operands else stdin
