"""JSON as people type it, with comments and trailing commas.

Both turn into spaces, so every position in the result, and in an error, is the same as in the text.
"""

from __future__ import annotations

import json
import re

# One that is never closed matches too, or the search would start again at each later opening.
_STRING = r'"(?:[^"\\\n]|\\.)*+"?'
_COMMENT = r"//[^\r\n]*|/\*[\s\S]*?\*/|(?P<unclosed>/\*[\s\S]*)"


def plain_json(source: bytes) -> str:
    """A file's content as text that `json.loads` reads. Raises UnicodeDecodeError."""
    text = source.decode(json.detect_encoding(source), "surrogatepass")
    return without_trailing_commas(without_comments(text))


def without_comments(text: str) -> str:
    return _blanked(text, _COMMENT)


def without_trailing_commas(text: str) -> str:
    """The text with its trailing commas turned into spaces. It must hold no comments."""
    return _blanked(text, r"[\[{]\s*,|,(?=\s*[\]}])")


def _blanked(text: str, pattern: str) -> str:
    """The text with each match turned into spaces.

    Strings stay, and so does a comma that follows an opening bracket.
    """

    def blank(match: re.Match[str]) -> str:
        stays = match[0][0] in '"[{' or match.lastgroup == "unclosed"
        return match[0] if stays else re.sub(r"[^\n]", " ", match[0])

    return re.sub(f"{_STRING}|{pattern}", blank, text)
