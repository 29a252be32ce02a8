"""Results and progress on the user's screen. Only a terminal gets colour, or pays for rich."""

from __future__ import annotations

import os
import sys
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.progress import Progress as Bar

    from repotector.atlas.blob_cache import Progress
    from repotector.operations.result import Result

_FEWEST_FOR_A_BAR = 200
_STYLES = (
    (r"(?m)^\S[^\n]*:$", "bold"),
    (r"(?m)(?<=: )(pass|true)\b(?= \(|$)|^ *green\b", "bold green"),
    (r"(?m)(?<=: )(fail|false)\b(?= \(|$)|^ *red\b|^CLOSED\b", "bold red"),
    (r"(?m)(?<=: )unknown\b|^(incomplete|warning):|^ *amber\b", "bold yellow"),
    (r"(?m) \[[a-z-]+\]$|^ +fix:.*$", "dim"),
    (r"`[^`\n]+`", "cyan"),
)


def show(result: Result, *, as_json: bool) -> None:
    if as_json:
        import json

        print(json.dumps(result.data(), indent=2 if sys.stdout.isatty() else None))
    elif text := result.text():
        if sys.stdout.isatty() and not os.environ.get("NO_COLOR"):
            _print_in_colour(text)
        else:
            print(text)


def _print_in_colour(plain: str) -> None:
    from rich.console import Console
    from rich.text import Text

    text = Text(plain)
    for pattern, style in _STYLES:
        text.highlight_regex(pattern, style)
    Console().print(text, soft_wrap=True)


def progress_bar() -> Progress | None:
    return _TerminalProgress() if sys.stderr.isatty() else None


class _TerminalProgress:
    def __init__(self) -> None:
        self._bar: Bar | None = None

    def __call__(self, what: str, done: int, total: int) -> None:
        if total < _FEWEST_FOR_A_BAR:
            return
        if self._bar is None:
            import atexit

            from rich.console import Console
            from rich.progress import Progress as Bar

            self._bar = Bar(console=Console(stderr=True), transient=True, redirect_stdout=False)
            self._bar.add_task(f"Reading {total:,} files ({what})", total=total)
            self._bar.start()
            # An interrupted bar would leave the cursor hidden.
            atexit.register(self._bar.stop)
        self._bar.update(self._bar.task_ids[0], completed=done)
        if done == total:
            self._bar.stop()
            self._bar = None
