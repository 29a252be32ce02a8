"""Cleans a visitor's words of secrets and invisible characters before they are stored."""

from __future__ import annotations

from repotector.base.errors import RepotectorError
from repotector.base.text import one_line, shorten, visible

SUMMARY_LIMIT = 4000
_TEXT_LIMIT = 100_000


def scrubbed(text: str, limit: int) -> str:
    """A visitor's words, fit to be kept: no secrets, nothing invisible, and bounded."""
    if len(text) > _TEXT_LIMIT:
        raise RepotectorError(f"a text is over {_TEXT_LIMIT:,} characters", "shorten it")
    if not text:
        return ""
    from repotector.base.secrets import redact
    from repotector.base.secrets.named import PROSE

    return shorten(redact(visible(text), PROSE).strip(), limit)


def scrubbed_line(text: str, limit: int = 200) -> str:
    return one_line(scrubbed(text, _TEXT_LIMIT), limit)
