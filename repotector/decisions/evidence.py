"""Whether the words that a record quotes are still in their file."""

from __future__ import annotations

import os

from repotector.base.errors import RepotectorError
from repotector.base.files import contained
from repotector.base.text import decode, show_path
from repotector.decisions.record import Record

_SIZE_LIMIT = 2_000_000


def text_on_disk(root: str, path: str) -> str | None:
    """The start of a file's text. None for anything but a readable file of the repository."""
    try:
        file = contained(root, path)
        if not os.path.isfile(file):
            return None
        with open(file, "rb") as stream:
            return decode(stream.read(_SIZE_LIMIT))
    except (RepotectorError, OSError, ValueError):
        return None


def holds_quote(root: str, path: str, quote: str) -> bool:
    """Whether the file has these words, however they are wrapped or indented."""
    return "".join(quote.split()) in "".join((text_on_disk(root, path) or "").split())


def lost_evidence(root: str, record: Record) -> list[str]:
    """A sentence for each quote of the record that its file no longer holds."""
    lost = (path for path, quote in record.evidence if not holds_quote(root, path, quote))
    return [] if record.branch else [f"its quote is gone from {show_path(path)}" for path in lost]
