"""Runs a contract's script or a check's command. Nothing else runs what a repository supplies."""

from __future__ import annotations

import os
import re
import shutil
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from repotector.base.errors import RepotectorError
from repotector.base.text import decode, one_line
from repotector.checks.assertions import Outcome

_MOST_EXAMINED, _MOST_PRINTED = 8_000_000, 500_000_000
_POLL_SECONDS, _WATCH_SECONDS = 0.1, 1
_MOST_WATCHED = 8000
# `set -e` cannot tell an early failure from that of the last line, which a check may expect.
# So: note each failure, and stop if another command follows that does not look at `$?`.
_CONTRACT_PRELUDE = r"""BASH_ARGV0=bash
trap '__status=$? __failed=$BASH_COMMAND' ERR
trap 'case ${__failed+set}:$BASH_COMMAND in :* | "set:${__failed-}") ;;
  *"\$?"*) unset __failed ;;
  *) printf %s "$__failed" > "$REPOTECTOR_NOTED"; trap - DEBUG; exit $__status ;; esac' DEBUG
"""
# As in CI, the first command that fails ends the check. Our end of its stdin closes if we are
# killed, and then a watcher ends the check, which would otherwise run on in the scratch worktree.
_CHECK_PRELUDE = r"""BASH_ARGV0=bash
exec 9<&0 </dev/null
( { read -r _ <&9; kill -9 0; } >/dev/null 2>&1 & )
exec 9<&-
trap 'printf %s "$BASH_COMMAND" > "$REPOTECTOR_NOTED"' EXIT
set -eo pipefail
"""

Watch = Callable[[str], None]


def run_script(script: str, folder: str, seconds: float) -> Outcome:
    """Runs one script of a contract. What it starts, such as a server, may outlive it."""
    outcome, failed = _run(_CONTRACT_PRELUDE + script, folder, seconds, os.environ)
    if failed and not outcome.trouble:
        return outcome._replace(trouble=f"it stopped early, as `{one_line(failed)}` failed")
    return outcome


def run_command(
    command: str, folder: str, seconds: float, variables: Mapping[str, str], watch: Watch
) -> Outcome:
    """Runs a check's command, with both of its streams in `stdout`. Nothing outlives it.

    `watch` is shown the end of the output every second.
    """
    outcome, last = _run(_CHECK_PRELUDE + command, folder, seconds, variables, watch)
    is_chain = re.search(r"&&|;|\n", command.strip())
    if is_chain and not "".join(command.split()).rstrip(";").endswith("".join(last.split())):
        return outcome._replace(unseen=f"it stops at `{one_line(last, 80)}`, before its end")
    return outcome


def _run(
    script: str,
    folder: str,
    seconds: float,
    variables: Mapping[str, str],
    watch: Watch | None = None,
) -> tuple[Outcome, str]:
    """Runs it in bash, and also gives the command that its prelude noted.

    Output goes to files, so that a server left running holds nothing up.
    """
    with _deferring_signals() as signals, TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        source, noted, out, err = (Path(scratch, n) for n in ("script", "noted", "out", "err"))
        # As an argument, a script would be limited in length, and requoted on Windows.
        source.write_bytes(script.encode("utf-8", "replace"))
        noted.touch()
        with out.open("wb") as stdout, err.open("wb") as stderr:
            process = subprocess.Popen(
                [_bash(), source.as_posix()],
                cwd=folder,
                env={**variables, "REPOTECTOR_NOTED": noted.as_posix()},
                stdin=subprocess.PIPE if watch else subprocess.DEVNULL,
                stdout=stdout,
                stderr=stdout if watch else stderr,
                start_new_session=True,
            )
        try:
            trouble = _wait(process, seconds, [out, err], signals, watch)
        finally:
            if process.poll() is None or (watch and sys.platform != "win32"):
                _kill_with_children(process)
            if process.stdin:
                process.stdin.close()
        is_cut = out.stat().st_size > _MOST_EXAMINED
        unseen = f"it printed over {_MOST_EXAMINED:,} bytes" if is_cut else ""
        return Outcome(process.returncode, _read(out), _read(err), trouble, unseen), _read(noted)


@contextmanager
def _deferring_signals() -> Iterator[list[int]]:
    """Collect interruptions in a list, and raise KeyboardInterrupt only when the block ends.

    One that came just as a script started would otherwise leave it running.
    """
    received: list[int] = []
    previous = {
        number: signal.signal(number, lambda number, _: received.append(number))
        for number in (signal.SIGINT, signal.SIGTERM)
    }
    try:
        yield received
    finally:
        for number, handler in previous.items():
            signal.signal(number, handler)
    if received:
        raise KeyboardInterrupt


def _bash() -> str:
    """The path of bash.

    On Windows it is Git's, since the one on the PATH is often WSL's, which sees other files.
    """
    git = shutil.which("git") if sys.platform == "win32" else None
    of_git = (str(folder / "bin/bash.exe") for folder in (Path(git).parents if git else ()))
    if found := next(filter(os.path.isfile, of_git), None) or shutil.which("bash"):
        return os.path.abspath(found)
    raise RepotectorError(
        "checks and contracts need bash", "put it on the PATH, or install Git for Windows"
    )


def _wait(
    process: subprocess.Popen[bytes],
    seconds: float,
    outputs: list[Path],
    signals: list[int],
    watch: Watch | None,
) -> str:
    """Wait for the process. Return why it must be stopped, or an empty string if it has ended."""
    watched = time.monotonic()
    deadline = watched + seconds
    while time.monotonic() < deadline and not signals:
        with suppress(subprocess.TimeoutExpired):
            process.wait(_POLL_SECONDS)
            return ""
        if sum(map(os.path.getsize, outputs)) > _MOST_PRINTED:
            return f"it printed over {_MOST_PRINTED:,} bytes"
        if watch and time.monotonic() - watched >= _WATCH_SECONDS:
            watched = time.monotonic()
            watch(_read(outputs[0], start=max(0, outputs[0].stat().st_size - _MOST_WATCHED)))
    return f"it ran for over {seconds:g} s"


def _kill_with_children(process: subprocess.Popen[bytes]) -> None:
    with suppress(OSError):
        if sys.platform == "win32":
            taskkill = os.path.expandvars(r"%SystemRoot%\System32\taskkill.exe")
            subprocess.run([taskkill, "/F", "/T", "/PID", str(process.pid)], capture_output=True)
        else:
            os.killpg(process.pid, signal.SIGKILL)
    process.kill()
    process.wait()


def _read(file: Path, start: int = 0) -> str:
    with file.open("rb") as stream:
        stream.seek(start)
        return decode(stream.read(_MOST_EXAMINED)).replace(os.linesep, "\n")
