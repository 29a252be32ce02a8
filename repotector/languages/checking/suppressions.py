"""The comments and attributes that tell a linter or another checking tool to look away."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from repotector.languages.registry import family_of

LINE, FILE = "line", "file"

# By family, words of which every suppression has one. Most files are dismissed on these alone.
_HINTS = {
    "python": ("ignore", "noqa", "pylint:", "pyright:"),
    "javascript": ("@ts-", "lint-disable", "ignore file", "biome-ignore-all"),
    "go": ("nolint", "lint:file-ignore"),
    "java": ('"all"',),
    "rust": ("allow(",),
}
_END = r"(?=\s*(?:$|\*/|--|#|//))"
# By family, how far a suppression that names no rule reaches. The last pattern takes the others.
_PATTERNS = {
    "python": {
        FILE: rf"#\s*(?:(?:ruff|flake8): *noqa{_END}|mypy: *ignore-errors(?! *= *F)"
        r"|pylint: *(?:skip-file|disable *= *all)|pyright: *basic)",
        LINE: r"#\s*(?:(?:type|ty|pyright): *ignore(?!\[)|noqa(?! *:))",
        "": r"#\s*(?:(?:type|ty|pyright): *ignore\[.*?\]|noqa *:.*F821|pylint:.*no-member)",
    },
    "javascript": {
        FILE: rf"@ts-nocheck|(?:es|ox)lint-disable{_END}|(?:istanbul|[cv]8) ignore file"
        r"|biome-ignore-all lint:",
        LINE: rf"@ts-ignore|(?:@ts-expect-error|(?:es|ox)lint-disable-(?:next-)?line){_END}",
        "": r"@ts-expect-error",
    },
    "go": {LINE: rf"//\s*nolint(?::all)?{_END}"},
    "java": {FILE: r'@SuppressWarnings\(\{?"all"\}?\)?'},
    "rust": {
        FILE: r"#!?\[allow\((?:[\w:]+, *)*(?:warnings|clippy::all)\b(?:\)\])?|#!\[allow\(unused\)\]"
    },
}
_IN_CODE = ("java", "rust")


class Suppression(NamedTuple):
    text: str
    line: int
    start: int
    """Its position in the file's text."""
    reach: str
    """LINE or FILE if it is a blanket one. Empty if it names its rules or gives a reason."""
    target: str
    """The code that it stands on or above, without spaces. Empty if it reaches further."""

    @property
    def expects_error(self) -> bool:
        """Whether the checker fails without the error, so that a test can assert with it."""
        return self.text == "@ts-expect-error"


def may_be_suppressed(path: str) -> bool:
    return family_of(path) in _HINTS


def suppressions_in(path: str, text: str) -> list[Suppression]:
    """The blanket suppressions of a file, and the others that Repotector's own gates respect."""
    family = family_of(path)
    if not any(hint in text for hint in _HINTS.get(family, ())):
        return []
    patterns = _PATTERNS[family]
    pattern = re.compile("|".join(f"({each})" for each in patterns.values()), re.MULTILINE)
    if not pattern.search(text):
        return []
    lines, reaches = text.split("\n"), list(patterns)
    found, line, position = [], 1, 0
    for start, end in _places(text, family):
        for each in pattern.finditer(text, start, min(end, start + 1000)):
            line, position = line + text.count("\n", position, each.start()), each.start()
            reach = reaches[(each.lastindex or 1) - 1]
            before = text[text.rfind("\n", 0, start) + 1 : start].strip(" \t{")
            if family == "python" and line == 1 and not before and "type:" in each[0]:
                reach = reach and FILE
            target = "" if reach == FILE else before or "".join(lines[line : line + 1])
            found.append(Suppression(each[0], line, position, reach, "".join(target.split())))
    return found


def _places(text: str, family: str) -> Iterator[tuple[int, int]]:
    """Where a suppression may stand. One inside a string is only text."""
    if family in _IN_CODE:
        return (each.span(1) for each in re.finditer(r"(?m)^[ \t]*+([#@].*)", text))
    from repotector.languages.checking.tokens import comments_of

    return (each.span() for each in comments_of(text, family))


def without(text: str, suppressions: list[Suppression]) -> str:
    """The text with these suppressions spelt so that they mean nothing. No line moves."""
    pieces: list[str] = []
    position = 0
    for each in sorted(suppressions, key=lambda each: each.start):
        pieces += (text[position : each.start], re.sub(r"\w", "x", each.text))
        position = each.start + len(each.text)
    return "".join((*pieces, text[position:]))
