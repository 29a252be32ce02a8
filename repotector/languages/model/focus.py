"""Which references a question needs, so that an extractor can skip most function bodies."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterable

# A focus is a string, because it is part of the key that a file's model is cached under.
EVERYTHING = "*"
DECLARATIONS_ONLY = ""


def on_words(words: Iterable[str]) -> str:
    """The focus on the code that spells one of these words."""
    return "words " + " ".join(sorted(words))


def on_lines(lines: Iterable[int]) -> str:
    """The focus on these lines, which count from 1."""
    return "lines " + " ".join(map(str, sorted(lines)))


def word_pattern(words: Iterable[str]) -> re.Pattern[bytes]:
    """Finds these words whole. An underscore ends a word, as it does in `price__gt`."""
    choices = (re.escape(word.encode()) for word in words)
    # Looking behind only after the word has matched lets the search skip ahead to its first letter.
    alone = (word + rb"(?<![^\W_]" + word + rb")" for word in choices)
    return re.compile(rb"(?:" + rb"|".join(alone) + rb")(?![^\W_]|_[^\W_])")


class Focus:
    """A focus as it falls on one source. Extracting more references than it covers is harmless."""

    def __init__(self, focus: str, source: bytes) -> None:
        kind, *items = focus.split(" ")
        self.covers_everything = focus == EVERYTHING
        self._lines: list[int] = []
        if kind == "lines":
            self._lines = [int(item) for item in items if item]
        elif any(items):
            line, offset = 1, 0
            for found in word_pattern(items).finditer(source):
                line += source.count(b"\n", offset, found.start())
                offset = found.start()
                self._lines.append(line)

    def covers(self, first_line: int, last_line: int) -> bool:
        """Whether references are wanted from these lines.

        Ask for a whole function, header included. Ask for the header of a class too: if that is
        covered, so are all its methods, since their `self` and `super` depend on it.
        """
        at = bisect_left(self._lines, first_line)
        return self.covers_everything or (at < len(self._lines) and self._lines[at] <= last_line)
