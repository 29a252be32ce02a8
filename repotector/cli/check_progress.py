"""Shows on stderr which check is running, so that stdout holds only the answer."""

from __future__ import annotations

import signal
import sys
from collections.abc import Callable
from typing import TYPE_CHECKING

from repotector.base.text import one_line
from repotector.cli.output import say

if TYPE_CHECKING:
    from repotector.checks.checker import Progress

_REMINDER_SECONDS = 15


def watching_checks() -> Callable[[Progress], None]:
    """Gives the function that shows progress, and readies this process to run commands.

    They run in a session of their own, so a request to end must stop them, as Ctrl-C does.
    """
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    last_shown = 0.0

    def show(progress: Progress) -> None:
        nonlocal last_shown
        if not (progress.seconds or progress.ended):
            say(f"running {one_line(progress.check)} on {one_line(progress.subject)}", sys.stderr)
            last_shown = 0
        elif not progress.ended and progress.seconds - last_shown >= _REMINDER_SECONDS:
            latest = one_line(progress.output.rpartition("\n")[2], 100)
            say(f"  {progress.seconds:.0f} s: {latest}", sys.stderr)
            last_shown = progress.seconds

    return show
