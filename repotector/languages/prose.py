"""Turns doc comments and headers into one short line."""

from __future__ import annotations

import re

from repotector.base.text import decode, one_line

PURPOSE_LIMIT = 160
SIGNATURE_LIMIT = 240

_LEGAL_OR_ENCODING = re.compile(r"copyright|licen[sc]e|spdx-|coding[:=]")
_TOOL_NOTE = re.compile(
    r"!|-\*-|eslint|prettier|pylint|flake8|ruff|mypy|pyright|noqa|type:|@ts-|@flow|@jsx|vim:|fmt:"
    r"|isort|/ *<reference"
)
_PLAIN_LINE = re.compile(r"[\w(),.:*=\[\]]++(?: [\w(),.:*=\[\]>|-]++)*+", re.ASCII)
_SENTENCE_END = re.compile(r"\. (?<!e\.g\. )(?<!i\.e\. )")
# One set of characters to start with makes a search several times faster than two branches do.
_MAY_HOLD_SECRET = re.compile(r"[0-9\"'`@A-Z](?:(?<![A-Z])|[A-Z]{7})")
_LONG_RUN_OR_URL = re.compile(r"[^\s(),]{12}|@|[=:] [\"']")


def first_sentence(text: str) -> str:
    """The opening sentence of a doc comment whose markers are already gone."""
    paragraph = text.strip()[:600].partition("\n\n")[0]
    line = " ".join(paragraph.split())
    end = _SENTENCE_END.search(line)
    return _safe_line(line[: end.start() + 1] if end else line, PURPOSE_LIMIT)


def header_purpose(text: str) -> str:
    """The first sentence of a file's opening comment, unless it is a licence or a note to a
    tool."""
    sentence = first_sentence(text.strip().strip("=-~*#"))
    lower = sentence.lower()
    is_boilerplate = _TOOL_NOTE.match(lower) or _LEGAL_OR_ENCODING.search(lower)
    return "" if is_boilerplate else sentence


def signature(source: bytes) -> str:
    text = source[: SIGNATURE_LIMIT * 4].decode("utf-8", "replace")
    # Nine in ten are one plain line, and only a quoted value can be a secret.
    if len(text) <= SIGNATURE_LIMIT and _PLAIN_LINE.fullmatch(text):
        return text
    return _safe_line(text, SIGNATURE_LIMIT)


def _safe_line(text: str, limit: int) -> str:
    """The text as one short line without secrets.

    A default argument or a comment can hold a key, and facts are stored and shown.
    """
    if _MAY_HOLD_SECRET.search(text) and _LONG_RUN_OR_URL.search(text):
        from repotector.base.secrets import redact

        text = redact(text)
    return one_line(text, limit)


def document_title(source: bytes) -> str:
    """The first heading, or failing that the first line of prose."""
    lines = [line.strip() for line in decode(source[:2000]).splitlines()]
    if lines[:1] == ["---"] and "---" in lines[1:]:
        lines = lines[lines.index("---", 1) + 1 :]
    titles = (line.strip("#= ") for line in lines)
    return _safe_line(next((title for title in titles if title[:1].isalnum()), ""), PURPOSE_LIMIT)
