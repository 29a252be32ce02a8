"""Says in a few words how a signature changed."""

from __future__ import annotations

import re
from difflib import SequenceMatcher

from repotector.base.text import one_line

_LONGEST_PAIR, _LONGEST_PART, _MOST_PARTS = 80, 50, 2
_CUT = "…"


def signature_change(before: str, after: str) -> str:
    """Both signatures if they are short, and otherwise only the words in which they differ."""
    if not (before and after):
        return "its shape changed"
    if len(before + after) <= _LONGEST_PAIR:
        return f"`{before}` -> `{after}`"
    parts = list(dict.fromkeys(_wording(*pair) for pair in _differences(before, after)))
    if len(parts) > _MOST_PARTS:
        return f"now `{one_line(after, _LONGEST_PAIR)}`"
    return f"its signature {' and '.join(parts) or 'changed'}"


def _differences(before: str, after: str) -> list[tuple[str, str]]:
    old, new = (re.findall(r"\s*(?:\w+|\S)", each) for each in (before, after))
    steps = SequenceMatcher(None, old, new, autojunk=False).get_opcodes()
    if _CUT in (before[-1], after[-1]):
        # Where a long signature was cut, the two end at different words.
        while len(steps) > 1 and (steps[-1][0] != "equal" or steps[-1][2] - steps[-1][1] < 2):
            steps.pop()
    return [
        ("".join(old[start:end]).strip(", "), "".join(new[first:last]).strip(", "))
        for kind, start, end, first, last in steps
        if kind != "equal" and "".join(old[start:end] + new[first:last]).strip(", ")
    ]


def _wording(old: str, new: str) -> str:
    old, new = (one_line(each, _LONGEST_PART) for each in (old, new))
    if old and new:
        return f"has `{new}` for `{old}`"
    return f"gains `{new}`" if new else f"loses `{old}`"
