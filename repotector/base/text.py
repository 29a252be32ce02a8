"""Makes text from a repository or a visitor safe and short enough to show."""

from __future__ import annotations

import re
from codecs import BOM_UTF8, BOM_UTF16_BE, BOM_UTF16_LE, BOM_UTF32_BE, BOM_UTF32_LE
from collections.abc import Sequence

# Controls, zero-width and direction marks, tag characters, and bytes that were not UTF-8.
# A string, because compiling it costs every hook a millisecond that plain text does not need.
_INVISIBLE = (
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\u200b\u200e\u200f\u2028-\u202e\u2060-\u2069\ufeff"
    "\ud800-\udfff\U000e0000-\U000e007f]"
)
_LONGEST_KEY = 500
_JSON_HAS_ALL = "--json has all"


def as_utf8(data: bytes) -> bytes:
    """A file without its byte order mark, and recoded if that mark says UTF-16 or UTF-32."""
    if data.startswith((BOM_UTF32_LE, BOM_UTF32_BE)):
        data = data.decode("utf-32", "replace").encode()
    elif data.startswith((BOM_UTF16_LE, BOM_UTF16_BE)):
        data = data.decode("utf-16", "replace").encode()
    return data.removeprefix(BOM_UTF8)


def normalised(data: bytes) -> bytes:
    """A file in UTF-8, with no byte order mark, and with LF at its line ends."""
    data = as_utf8(data)
    return data.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if b"\r" in data else data


def decode(data: bytes) -> str:
    """A text file's content. Bytes that are not valid become replacement characters."""
    return as_utf8(data).decode("utf-8", "replace")


def decode_path(data: bytes) -> str:
    """A path as git spells it. `encode_path` gives back the very same bytes."""
    return data.decode("utf-8", "surrogateescape")


def encode_path(path: str) -> bytes:
    return path.encode("utf-8", "surrogateescape")


def shorten(text: str, limit: int) -> str:
    """`text` cut to `limit`. It is redacted first, since half a key can no longer be recognised."""
    if len(text) <= limit:
        return text
    from repotector.base.secrets import redact

    kept = redact(text[: limit + _LONGEST_KEY])
    is_whole = len(kept) <= limit and len(text) <= limit + _LONGEST_KEY
    return kept if is_whole else kept[: limit - 1].rstrip() + "…"


def visible(text: str) -> str:
    """`text` without invisible characters. Line breaks and tabs stay."""
    return text if text.isprintable() else re.sub(_INVISIBLE, "", text)


def one_line(text: str, limit: int = 200) -> str:
    """`text` as one bounded line, so that it cannot pass for a line of ours."""
    return shorten(visible(" ".join(text.split())), limit)


def show_path(path: str) -> str:
    """A path on one line: quoted, with escapes, if it holds anything unprintable."""
    return path if path.isprintable() else repr(path)


def count(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def some(items: Sequence[str], limit: int = 3) -> str:
    """The first few of `items`, and how many more there are."""
    shown = ", ".join(map(show_path, items[:limit]))
    return shown if len(items) <= limit else f"{shown} and {len(items) - limit:,} more"


def fitting(lines: Sequence[str], budget: int) -> list[str]:
    """As many of the first `lines` as fit in `budget` characters."""
    kept = []
    for line in lines:
        budget -= len(line) + 1
        if budget < 0:
            break
        kept.append(line)
    return kept


def n_of_m(shown: int, total: int, unit: str = "", rest: str = "") -> str:
    """How much of a list is shown, as in "20 of 143". If some is left out, `rest` says where."""
    amount = f"{shown:,} of {total:,} {unit}".rstrip()
    return f"{amount}; {rest}" if rest and shown < total else amount


def cut_heading(title: str, shown: int, total: int, rest: str = _JSON_HAS_ALL) -> str:
    """The line above a list. It gives the true total if the list was cut."""
    return f"{title} ({n_of_m(shown, total, rest=rest)}):" if shown < total else f"{title}:"


def cut_line(
    shown: int, total: int, unit: str = "shown", rest: str = _JSON_HAS_ALL, indent: str = ""
) -> list[str]:
    """The line below a list that was cut, or no line if the list is whole."""
    return [f"{indent}({n_of_m(shown, total, unit, rest)})"] if shown < total else []


def cut_to_fit(lines: Sequence[str], budget: int, unit: str = "shown") -> list[str]:
    """The first `lines` that fit in `budget` characters, and a last one if some do not."""
    shown = fitting(lines, budget)
    return shown + cut_line(len(shown), len(lines), unit)
