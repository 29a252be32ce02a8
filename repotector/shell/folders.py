"""Follows the working folder through a command line, and says which file a word names there."""

import os

from repotector.base import paths
from repotector.git.location import locate
from repotector.shell.words import UNKNOWN


class WorkingFolder:
    """The shell's folder, kept in its variables so that `$PWD` is right at each point."""

    def __init__(self, folder: str, variables: dict[str, str]) -> None:
        self._variables = variables
        self._pushed: list[str] = []
        self.path = folder
        self.computed = ""
        """The computed folder that the line went to, if any. `path` is then the last known one."""
        variables["PWD"] = variables["OLDPWD"] = folder

    def follow(self, program: str, arguments: list[str]) -> None:
        """Move as `cd`, `pushd` or `popd` would. Any other program changes nothing."""
        if program == "popd" and self._pushed:
            self.go(self._pushed.pop())
        elif program in ("cd", "pushd"):
            if program == "pushd":
                self._pushed.append(self.path)
            operands = (word for word in arguments if not word.startswith("-"))
            self.go(next(operands, self._variables["OLDPWD"] if arguments else "~"))

    def go(self, target: str) -> None:
        self.computed = computed_folder(self.computed or self.path, target)
        if UNKNOWN not in target:
            self._variables["OLDPWD"] = self.path
            self.path = file_in(self.path, os.path.expanduser(target), is_logical=True)
        self._variables["PWD"] = self.path


def computed_folder(folder: str, target: str) -> str:
    """Where `target` leads from `folder`, up to its first computed part. Empty if it has none."""
    whole = target if target.startswith(UNKNOWN) else os.path.join(folder, target)
    known, unknown, _ = whole.partition(UNKNOWN)
    return unknown and known + unknown


def root_of(folder: str) -> str | None:
    """The root of the worktree around a folder."""
    location = locate(os.path.realpath(folder))
    return location.root if location else None


def file_in(folder: str, word: str, *, is_logical: bool = False) -> str:
    """The absolute path that a word names. If it is too long for any system, `folder` instead.

    After a link, `..` leads to the parent of the link's target, except for `cd`, which is logical.
    """
    file = paths.absolute(folder, word)
    if len(file) >= paths.LONGEST:
        return folder
    before, up, after = file.rpartition("../")
    if up and not is_logical:
        file = os.path.join(os.path.realpath(before + up), after.lstrip("/"))
    return os.path.normpath(file)
