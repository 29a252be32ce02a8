"""The words of code and of questions about it. FTS5 stems them."""

from __future__ import annotations

import re
from collections import Counter
from functools import lru_cache
from itertools import pairwise

from repotector.base.stems import singular

_TOKEN = re.compile(r"\w+")
_PIECE = re.compile(r"[A-Z]+s(?![a-z])|[A-Z]+\d*(?![^\WA-Z\d_])|[A-Z]?[^\WA-Z\d_]+\d*")
_ASCII_SPACES = {code: " " for code in range(128) if not _TOKEN.match(chr(code))}
_UNSPACED = r"[\u3040-\u30ff\u3400-\u9fff]{2,}"
_LONGEST_WORD = 48
_MOST_TERMS = 24
_STOP_WORDS = frozenset(
    "a an and any are as at be been but by can could do does for from has have how i if in into is "
    "it its my no not of on or our should so some that the their then there these this to too us "
    "via was we were what when where which while who why will with would you already".split()
)


@lru_cache(maxsize=100_000)
def _split(token: str) -> tuple[str, ...]:
    """The words of an identifier.

    `parseHTTPDate` gives parse, http and date, and also the whole, so that its own name finds it.
    """
    if len(token) > _LONGEST_WORD:
        return ()
    pieces = [piece.lower() for piece in _PIECE.findall(token)]
    whole = ["".join(pieces)] if len(pieces) > 1 else []
    return tuple(piece for piece in pieces + whole if len(piece) > 1)


def _tokens(text: str) -> list[str]:
    if text.isascii():
        # Several times faster than the regex.
        return text.translate(_ASCII_SPACES).split()
    # Chinese and Japanese have no spaces, so each pair of characters stands for a word.
    text = re.sub(_UNSPACED, lambda run: f" {' '.join(map(''.join, pairwise(run[0])))} ", text)
    return _TOKEN.findall(text)


def words(text: str) -> list[str]:
    return [word for token in _tokens(text) for word in _split(token)]


def spelled_out(text: str) -> str:
    return " ".join(words(text))


def bag(text: str) -> str:
    """The words of a long text, with repeats thinned out: they add little to a score."""
    counts: dict[str, int] = {}
    for token, number in Counter(_tokens(text)).items():
        for word in _split(token):
            counts[word] = counts.get(word, 0) + number
    kept = [f"{word} " * n.bit_length() for word, n in counts.items() if word not in _STOP_WORDS]
    return "".join(kept)


def query_terms(text: str) -> list[str]:
    """The terms to search for.

    Adjacent words are also tried joined, since `log in` may be `login`.
    """
    found = words(text[:2000])
    terms = [word for word in found if word not in _STOP_WORDS] or found
    terms = list(dict.fromkeys(terms))[:_MOST_TERMS]
    return list(dict.fromkeys([*terms, *(first + second for first, second in pairwise(terms))]))


def stems(text: str) -> set[str]:
    """Rough stems of the text's words, for comparing two short texts outside FTS5."""
    pieces = (piece.lower() for piece in _PIECE.findall(text[:2000]))
    return {singular(piece)[:5] for piece in pieces if piece not in _STOP_WORDS}


def likeness(one: set[str], other: set[str]) -> float:
    """How alike two sets of stems are, from 0 to 1.

    It falls quickly with each that only one has.
    """
    return (2 * len(one & other) / (len(one) + len(other) or 1)) ** 2


def any_of(terms: list[str]) -> str:
    """An FTS5 query. Terms hold letters and digits only, so in quotes they are never syntax."""
    return " OR ".join(f'"{term}"' for term in terms)
