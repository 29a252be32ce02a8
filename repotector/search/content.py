"""What the index takes from one blob: a pure function, so that it is cached and run in parallel."""

from __future__ import annotations

from repotector.base.secrets import redact
from repotector.base.secrets.named import CODE, PROSE, SETTINGS
from repotector.base.text import decode
from repotector.search.sections import lines_of, sections_of
from repotector.search.words import bag

MARKDOWN = "markdown"
_KINDS = {MARKDOWN: PROSE, "yaml": SETTINGS, "shell": SETTINGS}

Passage = tuple[str, str, int, int, str]
"""A Section's fields, and then its words."""


def searchable(data: bytes | None, variant: str) -> tuple[str, list[Passage]]:
    text = decode(data or b"")
    if "\0" in text[:8000]:
        return "", []
    # First of all, since an anchor is a heading in lower case, where a key is no longer known.
    text = redact(text, _KINDS.get(variant, CODE), keep_lines=True)
    sections = sections_of(text) if variant == MARKDOWN else []
    lines = lines_of(text) if sections else []
    passages = [
        (anchor, trail, line, end, bag("\n".join(lines[line - 1 : end])))
        for anchor, trail, line, end in sections
    ]
    return bag(text), passages
