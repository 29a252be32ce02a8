"""What the status in another tool's file means, among emoji, dates, links and history."""

from __future__ import annotations

import re

from repotector.decisions.readers.markdown import plain
from repotector.decisions.record import CANDIDATE, CONFIRMED, REJECTED, RETIRED, SUPERSEDED

_STRUCK_OUT = r"(?im)~~[^~]*~~|<(?:s|del)>[^<]*</(?:s|del)>|^[ \t]*[-*] \[ \].*"
_DECORATION = (
    r":[a-z_]+:|<[^<>]*>|\[x\]|\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec(?!i|l))[a-z]*"
    r"|\b(?:status|this|adr|decision|is|was|has been|now|later|then|but|and|on|since)\b"
)
_SUPERSEDED = r"(?<!partly )(?<!partially )(?<!not )(?:super[sc]e+ded|replaced by)"
_RETIRED = r"deprecated|reverted|obsolete|retired|withdrawn"
_REJECTED = r"rejected|declined|abandoned"
_CONFIRMED = (
    r"accepted|approved|adopted|agreed|decided|implemented|done|active|final|part|amend"
    r"|super[sc]edes"
)


def status_of(written: str) -> str:
    """Our status for a written one.

    A missing status counts as accepted, and an unknown one as proposed.
    """
    text = plain(_without_titles(without_struck_out(written))).lower()
    steps = [words for step in re.split("\n|->|\u2192", text) if (words := _words(step))]
    clauses = map(_words, re.split(r"[\n,;.(:|\u2192]|->| - ", text))
    if re.search(_SUPERSEDED, text):
        return SUPERSEDED
    if any(re.match(_RETIRED, each) for each in (*steps, *clauses)):
        return RETIRED
    for step in steps:
        if re.match(_REJECTED, step):
            return REJECTED
        if re.match(_CONFIRMED, step):
            return CONFIRMED
    return CANDIDATE if written.strip() else CONFIRMED


def without_struck_out(written: str) -> str:
    """A status without what is struck out, and without boxes that are not ticked."""
    return re.sub(_STRUCK_OUT, "", written)


def _without_titles(text: str) -> str:
    """The text without links whose titles could hold any word.

    A link of one word stays, since it is the status itself.
    """
    return re.sub(r"\[[^\[\] ]*+ [^\[\]]*+\]\([^()]*+\)", "", text)


def _words(text: str) -> str:
    return " ".join(re.findall(r"[a-z]{3,}", re.sub(_DECORATION, " ", text)))
