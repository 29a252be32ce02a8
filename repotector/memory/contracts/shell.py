"""Runs one script of a contract. No other code of ours executes what a repository supplies."""

from __future__ import annotations

import os
import signal
import subprocess
import tempfile
from contextlib import suppress

from repotector.base.errors import RepotectorError
from repotector.base.text import decode, one_line
from repotector.memory.contracts.assertions import Outcome

_OUTPUT_LIMIT = 8_000_000
# `set -e` cannot tell an early failure from that of the last line, which a check may expect.
# So: note each failure, and stop if another command follows that does not look at `$?`.
_PRELUDE = r"""trap '__status=$? __failed=$BASH_COMMAND' ERR
trap 'case ${__failed+set}:$BASH_COMMAND in :* | "set:${__failed-}") ;;
  *"\$?"*) unset __failed ;;
  *) printf %s "$__failed" > "$REPOTECTOR_FAILED"; trap - DEBUG; exit $__status ;; esac' DEBUG
"""


def run_script(script: str, folder: str, seconds: float) -> Outcome:
    """Output goes to files, so that a server left running by the setup holds nothing up."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        files = [os.path.join(scratch, name) for name in ("stdout", "stderr", "failed")]
        with open(files[0], "wb") as stdout, open(files[1], "wb") as stderr, open(files[2], "wb"):
            try:
                process = subprocess.Popen(
                    ["bash", "-c", _PRELUDE + script],
                    cwd=folder,
                    env={**os.environ, "REPOTECTOR_FAILED": files[2]},
                    stdin=subprocess.DEVNULL,
                    stdout=stdout,
                    stderr=stderr,
                    start_new_session=True,
                )
            except FileNotFoundError:
                raise RepotectorError("bash is not on the PATH", "contracts need it") from None
        finished = _wait(process, seconds)
        output, complaints, failed = map(_read, files)
    trouble = f"it stopped early, as `{one_line(failed)}` failed" if failed else ""
    trouble = trouble if finished else f"it ran for over {seconds:g} s"
    return Outcome(process.returncode, output, complaints, trouble)


def _wait(process: subprocess.Popen[bytes], seconds: float) -> bool:
    try:
        process.wait(seconds)
    except subprocess.TimeoutExpired:
        return False
    finally:
        if process.returncode is None:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()
    return True


def _read(file: str) -> str:
    with open(file, "rb") as stream:
        return decode(stream.read(_OUTPUT_LIMIT))
