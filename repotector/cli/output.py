"""Results and progress on the user's screen. Only a terminal gets colour and wrapped lines."""

from __future__ import annotations

import errno
import io
import os
import re
import sys
from typing import TYPE_CHECKING, TextIO

from repotector.base.errors import RepotectorError
from repotector.base.secrets import redact, redact_json
from repotector.operations.result import Result, Verdicts, verdicts_of

if TYPE_CHECKING:
    from rich.progress import Progress as Bar

    from repotector.atlas.blob_cache import Progress

_FEWEST_FOR_A_BAR = 200
_NARROWEST = 40
_BOLD, _DIM, _RED, _GREEN, _YELLOW, _CYAN = "1", "2", "1;31", "1;32", "1;33", "36"
_VERDICT_COLOURS = {"pass": _GREEN, "fail": _RED, "unknown": _YELLOW}
# Typography alone: labels, headings and commands. Where two match at one place, the first counts.
_STYLES = (
    (r"^ *(?:incomplete|warning):", _YELLOW),
    (r"^\S[^\n]*:$|^  \w+\$ .*$", _BOLD),
    (r" \[[a-z-]+\]$|^ +fix:|^hint:|^  # .*$", _DIM),
    (r"`[^`\n]+`", _CYAN),
)


def prepare_streams() -> None:
    """Make output UTF-8 with LF on every system, and replace a closed stream with the null
    device."""
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, mode))  # noqa: SIM115
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")


def discard(stream: TextIO) -> None:
    """Send a failed stream to the null device, so that Python does not write to it again at
    exit."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def print_error(error: RepotectorError) -> None:
    try:
        say(error.text(), sys.stderr, {"error:": "fail"})
    except (BrokenPipeError, RepotectorError):
        discard(sys.stderr)


def write(text: str, stream: TextIO) -> None:
    """Print `text` as it is, and at once. It is not redacted: for words of others, use `say`."""
    try:
        print(text, file=stream, flush=True)
    except OSError as error:
        discard(stream)
        # Windows calls a closed pipe an invalid argument.
        if error.errno in (errno.EPIPE, errno.EINVAL):
            raise BrokenPipeError from error
        hint = "the command itself has finished: free some space, or send its output elsewhere"
        raise RepotectorError(f"the answer could not be written: {error.strerror}", hint) from error


def show(result: Result, *, as_json: bool) -> None:
    if as_json:
        import json

        document = json.dumps(result.data(), indent=2 if sys.stdout.isatty() else None)
        write(redact_json(document), sys.stdout)
    elif text := result.text():
        say(text, verdicts=verdicts_of(result))


def say(text: str, stream: TextIO | None = None, verdicts: Verdicts | None = None) -> None:
    """Prints `text`, redacted. A terminal gets it fitted to its width, and in colour."""
    stream = stream or sys.stdout
    text = redact(text)
    if (width := _terminal_width(stream)) is not None:
        if width >= _NARROWEST:
            text = "\n".join(_wrapped(line, width) for line in text.split("\n"))
        if not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb":
            text = _coloured(text, verdicts or {})
    write(text, stream)


def _terminal_width(stream: TextIO) -> int | None:
    """The terminal's width, or None if the stream is no terminal.

    `isatty` would not do, since on Windows it is true for NUL too.
    """
    try:
        return os.get_terminal_size(stream.fileno()).columns
    except OSError:
        return None


def _wrapped(line: str, width: int) -> str:
    """The line broken between words, with a hanging indent.

    Paths and `commands` stay whole, so that they can be copied.
    """
    if len(line) <= width:
        return line
    hanging = " " * (len(line) - len(line.lstrip(" ")) + 2)
    first, *words = re.findall(r" *(?:`[^`]*`|[^ ])+", line) or [""]
    lines = [first]
    for word in words:
        if len(lines[-1]) + len(word) > width:
            lines.append(hanging + word.lstrip(" "))
        else:
            lines[-1] += word
    return "\n".join(lines)


def _coloured(text: str, verdicts: Verdicts) -> str:
    def paint(found: re.Match[str]) -> str:
        _, style = _STYLES[(found.lastindex or 1) - 1]
        return f"\x1b[{style}m{found[0]}\x1b[0m"

    def line_in_colour(line: str) -> str:
        lead = next((each for each in verdicts if line.startswith(each)), "")
        if not lead:
            return re.sub(styles, paint, line)
        label, space, word = lead.rpartition(" ")
        painted = f"\x1b[{_VERDICT_COLOURS[verdicts[lead]]}m{word}\x1b[0m"
        return label + space + painted + re.sub(styles, paint, line[len(lead) :])

    styles = "|".join(f"({pattern})" for pattern, _ in _STYLES)
    return "\n".join(map(line_in_colour, text.split("\n")))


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
