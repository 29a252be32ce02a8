"""Splits a git command into its subcommand, options and operands. See gitcli(7)."""

import os

from repotector.base.files import read_optional
from repotector.base.text import decode_path
from repotector.shell.folders import computed_folder, file_in, root_of
from repotector.shell.programs import Run
from repotector.shell.words import UNKNOWN

_GLOBAL_VALUED = ("-C", "-c", "--git-dir", "--work-tree", "--namespace", "--config-env")
# The options that take the next word, for the commands whose operands matter.
_VALUED = {
    "commit": "-m -F -C -c -t --message --file --author --date --fixup --squash --template "
    "--reuse-message --reedit-message --trailer --cleanup",
    "stash": "-m --message",
    "restore": "-s --source",
    "checkout": "-b -B --orphan",
    "switch": "-c -C --create --force-create --orphan",
    "rebase": "--onto -x --exec -s -X",
    "worktree": "-b -B --reason",
    "clean": "-e --exclude",
    "merge": "-m -F -s -X --message",
    "config": "-f --file",
}
# Their value, if any, is the rest of the word.
_GLUED = {"commit": "uS"}


class GitLine:
    def __init__(self, run: Run) -> None:
        self.folder = run.folder
        """Where it acts on files."""
        self.computed_folder = run.computed_folder
        self.values: dict[str, str] = {}
        """The value of each option that takes the next word."""
        self.settings: list[str] = []
        """The settings that are given with `-c` or `--config-env`."""
        self.options: set[str] = set()
        self.operands: list[str] = []
        self.paths: list[str] | None = None
        """The words after `--`. None if there is no `--`."""
        words = iter(run.arguments)
        self.command = ""
        places = {"--git-dir": run.settings.get("GIT_DIR", "")}
        places["--work-tree"] = run.settings.get("GIT_WORK_TREE", "")
        for word in words:
            if not word.startswith("-"):
                self.command = word
                break
            name, _, value = word.partition("=")
            value = next(words, "") if word in _GLOBAL_VALUED else value
            if name in ("-C", *places) and UNKNOWN in value:
                self.computed_folder = computed_folder(self.folder, value)
            elif name == "-C":
                self.computed_folder = computed_folder(self.computed_folder, value)
                self.folder = self.file(value)
            elif name in places:
                places[name] = value
            elif name in ("-c", "--config-env"):
                self.settings.append(value)
        git_dir, work_tree = (each and self.file(each) for each in places.values())
        self.head_folder = _worktree_of(git_dir) if git_dir else self.folder
        """A folder of the worktree whose HEAD it moves, which `--git-dir` can set apart."""
        if work_tree and not f"{self.folder}{os.sep}".startswith(work_tree + os.sep):
            self.folder = work_tree
        self.rest = [each for word in words for each in _narrowed(run, word)]
        self._read(self.rest)

    def _read(self, rest: list[str]) -> None:
        words, valued = iter(rest), _VALUED.get(self.command, "").split()
        for word in words:
            if word == "--":
                self.paths = list(words)
            elif word.startswith("--"):
                self.options.add(word.partition("=")[0])
                if word in valued:
                    self.values[word] = next(words, "")
            elif word.startswith("-") and word != "-":
                for at, letter in enumerate(word[1:], 2):
                    self.options.add(f"-{letter}")
                    if f"-{letter}" in valued and at == len(word):
                        self.values[f"-{letter}"] = next(words, "")
                    if f"-{letter}" in valued or letter in _GLUED.get(self.command, ""):
                        break
            else:
                self.operands.append(word)

    def moved_to(self, folder: str) -> "GitLine":
        """The same command, run in another folder."""
        from copy import copy

        moved = copy(self)
        moved.folder = moved.head_folder = folder
        return moved

    @property
    def only_lists(self) -> bool:
        return self.command in ("stash", "worktree") and self.operands[:1] in (["list"], ["show"])

    @property
    def leaves_changed(self) -> list[str]:
        """The files and folders in which it may leave uncommitted changes of its own.

        Only commands that are over in a moment count, so that nobody else's edit falls in between.
        """
        if self.command in ("checkout", "restore", "mv", "rm"):
            has_source = self.command == "checkout" and len(self.pathspecs) > 1
            is_dirtying = has_source or self.command in ("mv", "rm") or self.has("-s", "--source")
            return list(map(self.file, self.pathspecs)) if is_dirtying else []
        is_anywhere = {
            "stash": self.operands[:1] in (["pop"], ["apply"], ["branch"]),
            "apply": not self.has("--check"),
            "reset": bool(self.operands) and not self.has("--hard"),
            "merge": self.has("--squash"),
        }.get(
            self.command,
            self.command in ("cherry-pick", "revert") and self.has("-n", "--no-commit"),
        )
        return [root_of(self.folder) or self.folder] if is_anywhere else []

    def file(self, word: str) -> str:
        return file_in(self.folder, word)

    def has(self, *options: str) -> bool:
        """Whether any of these options is given. As in git, a long option may be abbreviated."""
        cut = [given for given in self.options if given.startswith("--") and len(given) > 4]
        return any(option in self.options or any(map(option.startswith, cut)) for option in options)

    @property
    def pathspecs(self) -> list[str]:
        return [*self.operands, *(self.paths or ())]


def _narrowed(run: Run, word: str) -> list[str]:
    """For listed files, as in `$(git diff --name-only -- src)`, pathspecs that cover them."""
    lister = run.lister if word == UNKNOWN else None
    if lister and lister.program == "find":
        from repotector.shell.finding import Search

        return Search(lister).pathspecs
    if not (lister and lister.program == "git" and "--" in lister.arguments):
        return [word]
    return lister.arguments[lister.arguments.index("--") + 1 :] or [word]


def _worktree_of(git_dir: str) -> str:
    """The worktree that a git folder belongs to. A linked one's folder points back to it."""
    pointer = os.path.isdir(git_dir) and read_optional(os.path.join(git_dir, "gitdir"))
    return os.path.dirname(file_in(git_dir, decode_path(pointer or b"").strip()))
