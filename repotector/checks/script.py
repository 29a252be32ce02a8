"""Runs one script of a contract. No other code of ours executes what a repository supplies."""

from __future__ import annotations

import os
import shutil
import signal
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from repotector.base.errors import RepotectorError
from repotector.base.text import decode, one_line
from repotector.checks.assertions import Outcome

_MOST_EXAMINED, _MOST_PRINTED = 8_000_000, 500_000_000
_POLL_SECONDS = 0.1
# `set -e` cannot tell an early failure from that of the last line, which a check may expect.
# So: note each failure, and stop if another command follows that does not look at `$?`.
_PRELUDE = r"""BASH_ARGV0=bash
trap '__status=$? __failed=$BASH_COMMAND' ERR
trap 'case ${__failed+set}:$BASH_COMMAND in :* | "set:${__failed-}") ;;
  *"\$?"*) unset __failed ;;
  *) printf %s "$__failed" > "$REPOTECTOR_FAILED"; trap - DEBUG; exit $__status ;; esac' DEBUG
"""


def run_script(script: str, folder: str, seconds: float) -> Outcome:
    """Runs it in bash. Output goes to files, so that a server left running holds nothing up."""
    with _deferring_signals() as signals, TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        source, failed, out, err = (Path(scratch, n) for n in ("script", "failed", "out", "err"))
        # As an argument, a script would be limited in length, and requoted on Windows.
        source.write_bytes((_PRELUDE + script).encode("utf-8", "replace"))
        failed.touch()
        with out.open("wb") as stdout, err.open("wb") as stderr:
            process = subprocess.Popen(
                [_bash(), source.as_posix()],
                cwd=folder,
                env={**os.environ, "REPOTECTOR_FAILED": failed.as_posix()},
                stdin=subprocess.DEVNULL,
                stdout=stdout,
                stderr=stderr,
                start_new_session=True,
            )
        try:
            trouble = _wait(process, seconds, [out, err], signals)
        finally:
            if process.poll() is None:
                _kill_with_children(process)
        if not trouble and (command := _read(failed)):
            trouble = f"it stopped early, as `{one_line(command)}` failed"
        return Outcome(process.returncode, _read(out), _read(err), trouble)


@contextmanager
def _deferring_signals() -> Iterator[list[int]]:
    """An interruption is put off, since one at a script's very start would leave it running."""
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
    """On Windows it is Git's: the one on the PATH is often WSL's, which sees other files."""
    git = shutil.which("git") if sys.platform == "win32" else None
    of_git = (str(folder / "bin/bash.exe") for folder in (Path(git).parents if git else ()))
    if found := next(filter(os.path.isfile, of_git), None) or shutil.which("bash"):
        return os.path.abspath(found)
    raise RepotectorError("contracts need bash", "put it on the PATH, or install Git for Windows")


def _wait(
    process: subprocess.Popen[bytes], seconds: float, outputs: list[Path], signals: list[int]
) -> str:
    """Why it must be stopped. Empty once it has ended."""
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline and not signals:
        with suppress(subprocess.TimeoutExpired):
            process.wait(_POLL_SECONDS)
            return ""
        if sum(map(os.path.getsize, outputs)) > _MOST_PRINTED:
            return f"it printed over {_MOST_PRINTED:,} bytes"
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


def _read(file: Path) -> str:
    with file.open("rb") as stream:
        return decode(stream.read(_MOST_EXAMINED)).replace(os.linesep, "\n")
