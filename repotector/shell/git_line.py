"""Splits a git command into its subcommand, options and operands. See gitcli(7)."""

from repotector.shell.programs import Run, file_in
from repotector.shell.syntax import UNKNOWN

_GLOBAL_VALUED = ("-C", "-c", "--git-dir", "--work-tree", "--namespace", "--config-env")
# The options that take the next word, for the commands whose operands matter.
_VALUED = {
    "commit": "-m -F -C -c -t --message --file --author --date --fixup --squash --template "
    "--reuse-message --reedit-message --trailer --cleanup",
    "stash": "-m --message",
    "restore": "-s --source",
    "checkout": "-b -B --orphan",
    "switch": "-c -C --create",
    "clean": "-e --exclude",
    "merge": "-m -F -s -X --message",
    "config": "-f --file",
}
# Their value, if any, is the rest of the word.
_GLUED = {"commit": "uS"}


class GitLine:
    def __init__(self, run: Run) -> None:
        self.folder = run.folder
        self.settings: list[str] = []
        """The settings that are given with `-c` or `--config-env`."""
        self.options: set[str] = set()
        self.operands: list[str] = []
        self.paths: list[str] | None = None
        """The words after `--`. None if there is no `--`."""
        words = iter(run.arguments)
        self.command = ""
        for word in words:
            if not word.startswith("-"):
                self.command = word
                break
            name, _, value = word.partition("=")
            value = next(words, "") if word in _GLOBAL_VALUED else value
            if name in ("-C", "--work-tree") and UNKNOWN not in value:
                self.folder = self.file(value)
            elif name in ("-c", "--config-env"):
                self.settings.append(value)
        self.rest = list(words)
        self._read(self.rest)

    def _read(self, rest: list[str]) -> None:
        words, valued = iter(rest), _VALUED.get(self.command, "").split()
        for word in words:
            if word == "--":
                self.paths = list(words)
            elif word.startswith("--"):
                self.options.add(word.partition("=")[0])
                if word in valued:
                    next(words, "")
            elif word.startswith("-") and word != "-":
                for at, letter in enumerate(word[1:], 2):
                    self.options.add(f"-{letter}")
                    if f"-{letter}" in valued and at == len(word):
                        next(words, "")
                    if f"-{letter}" in valued or letter in _GLUED.get(self.command, ""):
                        break
            else:
                self.operands.append(word)

    def file(self, word: str) -> str:
        return file_in(self.folder, word)

    def has(self, *options: str) -> bool:
        """Whether any of these options is given. As in git, a long option may be abbreviated."""
        cut = [given for given in self.options if given.startswith("--") and len(given) > 4]
        return any(option in self.options or any(map(option.startswith, cut)) for option in options)

    @property
    def pathspecs(self) -> list[str]:
        return [*self.operands, *(self.paths or ())]
