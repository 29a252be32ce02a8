"""Starts git so that it runs no program of the repository's choosing and changes nothing."""

from __future__ import annotations

import os
import subprocess
from collections.abc import Container, Mapping, Sequence

from repotector.base.errors import RepotectorError
from repotector.base.text import decode, one_line

_SETTINGS = ("-c", "core.fsmonitor=false", "-c", f"core.hooksPath={os.devnull}")
_ENVIRONMENT = {
    "LC_ALL": "C",
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_NO_LAZY_FETCH": "1",
    "GIT_ALLOW_PROTOCOL": "",  # The same, for a git that does not know the line above.
    "GIT_TERMINAL_PROMPT": "0",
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


class GitError(RepotectorError):
    """Git failed, for the reason in its own words."""


class UnfetchedError(GitError):
    """Git would have had to download something, which we never let it."""


def base_environment() -> dict[str, str]:
    kept = {name: value for name, value in os.environ.items() if name not in _INHERITED}
    return kept | _ENVIRONMENT


def with_settings(environment: Mapping[str, str], settings: Mapping[str, str]) -> dict[str, str]:
    """Add git settings. Unlike `-c`, the environment can carry a name that holds `=`."""
    extended = dict(environment)
    first = int(extended.get("GIT_CONFIG_COUNT") or 0)
    for number, (name, value) in enumerate(settings.items(), first):
        extended[f"GIT_CONFIG_KEY_{number}"] = name
        extended[f"GIT_CONFIG_VALUE_{number}"] = value
    extended["GIT_CONFIG_COUNT"] = str(first + len(settings))
    return extended


class GitProcess:
    """One running git command. Its stdin is always a pipe, never ours."""

    def __init__(
        self,
        folder: str,
        arguments: Sequence[str],
        environment: Mapping[str, str],
        *,
        guarded: bool = True,
    ) -> None:
        self._command = arguments[0]
        try:
            self.process = subprocess.Popen(
                ["git", "-C", folder, *(_SETTINGS if guarded else ()), *arguments],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                env=environment,
            )
        except FileNotFoundError:
            raise GitError("git is not on the PATH", "install git 2.31 or newer") from None

    def finish(self, stdin: bytes = b"", ok: Container[int] = (0,)) -> bytes:
        """Wait for the output. An exit status outside `ok` raises GitError."""
        output, complaint = self.process.communicate(stdin)
        if self.process.returncode not in ok:
            reason = one_line(decode(complaint), 400) or f"exit status {self.process.returncode}"
            if b"promisor remote" in complaint:
                raise UnfetchedError("this partial clone lacks content that is needed", FETCH_HINT)
            raise GitError(f"git {self._command} failed: {reason}")
        return output

    def stop(self) -> None:
        self.process.kill()
        self.process.communicate()


def run_in(folder: str, *arguments: str, ok: Container[int] = (0,), guarded: bool = True) -> bytes:
    """The output of one git command, for a caller that has no `Repository`."""
    return GitProcess(folder, arguments, base_environment(), guarded=guarded).finish(ok=ok)


def run_as_user(
    folder: str, arguments: Sequence[str], environment: Mapping[str, str]
) -> tuple[int, str]:
    """Run git, hooks and all, in a repository that we made. Returns its status and output."""
    process = GitProcess(folder, arguments, environment, guarded=False).process
    output, complaint = process.communicate()
    return process.returncode, decode(output + complaint)
