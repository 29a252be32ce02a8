"""What the index takes from one blob: a pure function, so that it is cached and run in parallel."""

from __future__ import annotations

from repotector.base.secrets import redact
from repotector.base.text import decode
from repotector.search.sections import lines_of, sections_of
from repotector.search.words import bag

MARKDOWN = "markdown"

Passage = tuple[str, str, int, int, str]
"""A Section's fields, and then its words."""


def searchable(data: bytes | None, variant: str) -> tuple[str, list[Passage]]:
    if data is None or b"\0" in data[:8000]:
        return "", []
    original = decode(data)
    sections = sections_of(original) if variant == MARKDOWN else []
    lines = lines_of(original) if sections else []
    passages = [
        (anchor, redact(trail), line, end, bag(redact("\n".join(lines[line - 1 : end]))))
        for anchor, trail, line, end in sections
    ]
    return bag(redact(original)), passages
