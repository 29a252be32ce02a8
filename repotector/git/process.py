"""Starts git so that it runs no program of the repository's choosing and changes nothing."""

from __future__ import annotations

import os
import sys
from collections.abc import Container, Iterable, Mapping, Sequence
from functools import cache

from repotector.base.errors import RepotectorError
from repotector.base.text import decode, one_line

OLDEST_GIT = (2, 38)
INSTALL_GIT = "install git {}.{} or newer".format(*OLDEST_GIT)

_SETTINGS = ("-c", "core.fsmonitor=", "-c", f"core.hooksPath={os.devnull}")
_ENVIRONMENT = {
    "LC_ALL": "C",
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_NO_LAZY_FETCH": "1",
    "GIT_ALLOW_PROTOCOL": "",  # The same, for a git that does not know the line above.
    "GIT_TERMINAL_PROMPT": "0",
    "GIT_NO_REPLACE_OBJECTS": "1",  # We cache by id, so an id must mean one content.
}
# Git sets these for its hooks. They would point every call at the hook's own worktree.
_INHERITED = (
    "GIT_DIR",
    "GIT_WORK_TREE",
    "GIT_COMMON_DIR",
    "GIT_INDEX_FILE",
    "GIT_PREFIX",
    "GIT_LITERAL_PATHSPECS",
    "GIT_GLOB_PATHSPECS",
    "GIT_NOGLOB_PATHSPECS",
    "GIT_ICASE_PATHSPECS",
)
FETCH_HINT = "run `git fetch --refetch --no-filter`; in GitHub Actions, drop `filter:`"
FSCK_HINT = "run `git fsck`, and restore what it names from another clone"
# What to do when git's error message holds these words.
_REMEDIES = {
    "index file": "delete the `index` file in the git folder and run `git reset`; files are kept",
    **dict.fromkeys(("corrupt", "bad object", "bad tree", "not read", "unable to read"), FSCK_HINT),
}


class GitError(RepotectorError):
    """Git failed, for the reason in its own words."""


def users_environment() -> dict[str, str]:
    """Our own variables, without those by which git points a hook at one worktree."""
    return {name: value for name, value in os.environ.items() if name not in _INHERITED}


def base_environment() -> dict[str, str]:
    """The variables that we start git with."""
    return users_environment() | _ENVIRONMENT


def with_settings(environment: Mapping[str, str], settings: Mapping[str, str]) -> dict[str, str]:
    """Add git settings. Unlike `-c`, the environment can carry a name that holds `=`."""
    extended = dict(environment)
    first = int(extended.get("GIT_CONFIG_COUNT") or 0)
    for number, (name, value) in enumerate(settings.items(), first):
        extended[f"GIT_CONFIG_KEY_{number}"] = name
        extended[f"GIT_CONFIG_VALUE_{number}"] = value
    extended["GIT_CONFIG_COUNT"] = str(first + len(settings))
    return extended


def filter_names(settings: Iterable[str]) -> frozenset[str]:
    """The filters that these names of git settings define."""
    names = (name for name in settings if name.startswith("filter."))
    return frozenset(name.removeprefix("filter.").rpartition(".")[0] for name in names)


def without_filters(environment: Mapping[str, str], filters: Iterable[str]) -> dict[str, str]:
    """An environment that turns off these filters, for commands that read the worktree."""
    off = {"clean": "", "smudge": "", "process": "", "required": "false"}
    settings = {f"filter.{name}.{key}": off[key] for name in filters for key in off}
    return with_settings(environment, settings)


class GitProcess:
    """One running git command. Its stdin is always a pipe, so that it cannot consume our input."""

    def __init__(
        self,
        folder: str,
        arguments: Sequence[str],
        environment: Mapping[str, str],
        *,
        guarded: bool = True,
        quiet: bool = False,
    ) -> None:
        """Start git.

        `guarded` turns off hooks and the file monitor. `quiet` drops stderr, which would fill its
        pipe in a process that runs for long.
        """
        import subprocess

        self._command = arguments[0]
        self.process = subprocess.Popen(
            _command_line(folder, [*(_SETTINGS if guarded else ()), *arguments], environment),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL if quiet else subprocess.PIPE,
            env=environment,
        )

    def finish(self, stdin: bytes = b"", ok: Container[int] = (0,)) -> bytes:
        """Wait for the output. An exit status outside `ok` raises GitError."""
        output, stderr = self.process.communicate(stdin)
        if self.process.returncode in ok:
            return output
        if b"promisor remote" in stderr:
            raise GitError("this partial clone lacks content that is needed", FETCH_HINT)
        lines = (line for line in decode(stderr).split("\n") if not line.startswith("hint:"))
        reason = one_line(" ".join(lines), 400) or f"exit status {self.process.returncode}"
        remedy = next((_REMEDIES[words] for words in _REMEDIES if words in reason), "")
        raise GitError(f"git {self._command} failed: {reason}", remedy)

    def stop(self) -> None:
        self.process.kill()
        self.process.communicate()


class BriefProcess:
    """A running git command that takes no input, started without `subprocess`.

    Importing that module would cost a hook half a Python start.
    """

    def __init__(
        self, folder: str, arguments: Sequence[str], environment: Mapping[str, str]
    ) -> None:
        self._request = folder, arguments, environment
        if sys.platform != "win32":
            self._output, end = os.pipe()
            streams = [
                (os.POSIX_SPAWN_DUP2, end, 1),
                (os.POSIX_SPAWN_OPEN, 0, os.devnull, os.O_RDONLY, 0),
                (os.POSIX_SPAWN_OPEN, 2, os.devnull, os.O_WRONLY, 0),
            ]
            line = _command_line(folder, [*_SETTINGS, *arguments], environment)
            self._id = os.posix_spawn(line[0], line, environment, file_actions=streams)
            os.close(end)

    def finish(self) -> bytes:
        """Wait for the output. A command that fails is run again, to raise git's own reason."""
        if sys.platform != "win32":
            with open(self._output, "rb") as stream:
                output = stream.read()
            if os.waitpid(self._id, 0)[1] == 0:
                return output
        return GitProcess(*self._request).finish()


def run_in(folder: str, *arguments: str, ok: Container[int] = (0,), guarded: bool = True) -> bytes:
    """The output of one git command, for a caller that has no `Repository`."""
    return GitProcess(folder, arguments, base_environment(), guarded=guarded).finish(ok=ok)


def run_as_user(
    folder: str, arguments: Sequence[str], environment: Mapping[str, str]
) -> tuple[int, str]:
    """Run git, hooks and all, in a repository that we made. Returns its status and output."""
    process = GitProcess(folder, arguments, environment, guarded=False).process
    output, stderr = process.communicate()
    return process.returncode, decode(output + stderr)


def _command_line(
    folder: str, arguments: Sequence[str], environment: Mapping[str, str]
) -> list[str]:
    return [_git_program(environment.get("PATH", os.defpath)), "-C", folder, *arguments]


@cache
def _git_program(search_path: str) -> str:
    """The absolute path of git on the PATH.

    A `git` in the current folder is never chosen, although Windows or a relative entry of PATH
    would pick it.
    """
    name = "git.exe" if sys.platform == "win32" else "git"
    for folder in search_path.split(os.pathsep):
        program = os.path.join(folder.strip('"'), name)
        if os.path.isabs(program) and os.access(program, os.X_OK) and os.path.isfile(program):
            return program
    raise GitError("git is not on the PATH", INSTALL_GIT)
