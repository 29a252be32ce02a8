"""Runs `land` in a fork, and lets something happen at one of its steps.

A step is the start of a program, or a change to a file in the clone outside the cache.
"""

from __future__ import annotations

import json
import os
import resource
import signal
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from repotector.cli.main import run

Fault = Callable[[], None]

_CHANGES = ("os.link", "os.remove", "os.rename", "sqlite3.connect")


class Lander:
    """One `repotector land`, in a process group of its own."""

    def __init__(
        self, root: str, arguments: Sequence[str], fault: Fault | None = None, at: int = -1
    ) -> None:
        reading, writing = os.pipe()
        self._process = os.fork()
        if self._process == 0:
            try:
                os.setsid()
                os.dup2(writing, 1)
                os.dup2(writing, 2)
                sys.stdout, sys.stderr = os.fdopen(1, "w", 1), os.fdopen(2, "w", 1)
                sys.addaudithook(_step_counter(os.path.realpath(root), fault, at))
                os._exit(run(["-C", root, "land", *arguments]))
            finally:
                os._exit(3)
        os.close(writing)
        self._output = os.fdopen(reading, errors="replace")

    def finish(self) -> tuple[int, str]:
        """Its exit status and output, in which each step has a line that begins with `step`."""
        with self._output:
            output = self._output.read()
        return os.waitstatus_to_exitcode(os.waitpid(self._process, 0)[1]), output


def report_of_landing(clone: Path, arguments: Sequence[str]) -> dict[str, Any]:
    """What `land --json` answers when nothing disturbs it."""
    output = Lander(str(clone), [*arguments, "--json"]).finish()[1]
    return json.JSONDecoder().raw_decode(output[output.index("\n{") + 1 :])[0]


def _step_counter(root: str, fault: Fault | None, at: int) -> Callable[[str, Any], None]:
    seen = 0

    def on_event(event: str, arguments: Any) -> None:
        nonlocal seen
        is_write = event in _CHANGES or (event == "open" and arguments[2] & os.O_WRONLY)
        path = str(arguments[0]) if is_write else ""
        if event == "subprocess.Popen" or (path.startswith(root) and "/cache/" not in path):
            os.write(1, f"step {seen} {event} {path or arguments[1][1:10]}\n".encode())
            seen += 1
            if fault and seen - 1 == at:
                fault()

    return on_event


def kill_after(seconds: float) -> Fault:
    """Kills the lander and its gits, as a power cut would. A delay lets a git get half way."""

    def kill() -> None:
        if seconds and os.fork():
            return
        time.sleep(seconds)
        os.killpg(0, signal.SIGKILL)

    return kill


def fill_disk(room: int, *, is_fatal: bool) -> Fault:
    """From now on no file grows past `room` bytes. Git gets an error for it, or else dies."""

    def fill() -> None:
        if not is_fatal:
            signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGXFSZ])
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

    return fill
