"""Reduces a text to its meaningful words, stemmed so that different forms of a word match."""

from __future__ import annotations

import re
import unicodedata
from functools import lru_cache

from repotector.base.stems import stem

_STOP_WORDS = frozenset(
    "a about after all also an and any are as at be because been before but by can do does each "
    "for from had has have how i if in into is it its let may must need no not of on only or our "
    "should so than that the their them then there these they this through to us use used uses "
    "using via was we were what when where which while why will with would you your s t don "
    "always never".split()
)


def terms_of(text: str) -> set[str]:
    """The stems of a text's words: `retryPolicy` gives those of retry, policy and retrypolicy."""
    words = re.findall(r"[^\W_]+", unicodedata.normalize("NFC", text))
    return {term for word in set(words) for term in _terms(word)}


@lru_cache(50_000)
def _terms(word: str) -> tuple[str, ...]:
    parts = re.split(r"(?<=[a-z]{2})(?=[A-Z][a-z])", word)
    return tuple(stem(each) for each in map(str.lower, {word, *parts}) if each not in _STOP_WORDS)
