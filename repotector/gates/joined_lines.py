"""How many lines a change saved by joining them, which must not get a file under its budget."""

from __future__ import annotations

import re
from itertools import accumulate

_LAYOUT = re.compile(r"[\s;,\\]+")
_QUOTED_OR_REMARKED = re.compile(r""""[^"]*"|'[^']*'|`[^`]*`|(?:#|//|/\*|^\s*\*).*""")
_LOOP_OR_CONDITION = re.compile(r"[\s}]*(?:else\s+)?(?:for|if|switch|try)\b")
# What follows is no statement if it is a field of a type, a style or the length of an array.
_NEXT_STATEMENT = re.compile(r";\s*(?![\w-]+\??:|\w+\])[A-Za-z_$]")


def lines_saved(before: str, after: str) -> int:
    """The line breaks and blank lines that `after` lost, and those that its new lines go without.

    Only direct evidence counts: a new line that is several old ones, or holds several statements.
    New code that merely has longer lines saves nothing.
    """
    old, new = before.splitlines(), after.splitlines()
    squeezed = [text for line in old if (text := _LAYOUT.sub("", line))]
    stream, known = "".join(squeezed), set(squeezed)
    line_at = {at: line for line, at in enumerate(accumulate(map(len, squeezed), initial=0))}
    saved = max(0, _blank_lines(old) - _blank_lines(new))
    for line in new:
        text = _LAYOUT.sub("", line)
        if text in known:
            continue
        start = stream.find(text)
        is_old_lines = text and start in line_at and start + len(text) in line_at
        swallowed = line_at[start + len(text)] - line_at[start] - 1 if is_old_lines else 0
        saved += max(swallowed, _further_statements(line))
    return saved


def _blank_lines(lines: list[str]) -> int:
    return sum(not line.strip() for line in lines)


def _further_statements(line: str) -> int:
    if ";" not in line or _LOOP_OR_CONDITION.match(line):
        return 0
    return len(_NEXT_STATEMENT.findall(_QUOTED_OR_REMARKED.sub("", line)))
