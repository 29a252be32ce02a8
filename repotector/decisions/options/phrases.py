"""Reads the name of a package or a product out of a phrase such as "We will use Redis for this"."""

from __future__ import annotations

import re
from functools import lru_cache

from repotector.base.text import one_line
from repotector.decisions.options.names import key_of, keys_within
from repotector.decisions.record import DECISION, Record

_MOST_WORDS, _LONGEST = 3, 500
_NAME_GOES_ON = ("for", "as", "with", "via", "through", "directly", "everywhere", "because")
_LEAD = re.compile(
    r"(?i)^(?:(?:we|will|shall|should|have|has|decided?|chosen|agreed|to|now|always|just|only)\s+)*"
    r"(?:(?P<verb>use|using|adopt|choose|chose|prefer|keep(?: using)?|introduce|add|go with|"
    r"standardi[sz]e on|st(?:ay|ick) (?:on|with)|(?:switch|migrate|move)(?: back| from .+?)? to|"
    r"replace .+? (?:with|by))\s+)?(?:(?:the|an?|plain)\s+)?"
)
_PURPOSE = re.compile(
    r"(?i)\s+(?:for|as|to|in|on|with|via|through|from|because|since|when|which|everywhere|directly"
    r"|only|again)\b|\s+[-\u2013\u2014]\s|\s*[(:;]|\.(?:\s|$)|,\s+(?:an?|the|so|but)\s"
)
_CONTRAST = re.compile(
    r"(?i)\b(?:instead of|rather than|in place of|over|not|never|no longer|replac\w+|drop\w*)\b"
)
_KIND = re.compile(
    r"(?i)(?:\s+(?:library|package|framework|module|lib|orm|sdk|crate|gem|database|engine"
    r"|v?\d[\d.x]*))+$|\s*(?:[=<>~^]=?|@(?=\d)).*$"
)
_MAKER = re.compile(r"(?i)^(?:apache|python's|google|amazon|aws|microsoft)\s+(?=\S)")


def option_names(option: str) -> tuple[str, ...]:
    """The package or product names in an option. Empty if it describes an approach."""
    text = one_line(option.replace("`", ""), _LONGEST)
    rest = _LEAD.sub("", text, 1)
    phrase = _PURPOSE.split(rest, 1)[0]
    # "Use httpx in the client" names a thing. "Include in the manual" does not.
    goes_on = re.match(r"\s+(\w+)", rest[len(phrase) :])
    if (
        goes_on
        and not _opens_with_choosing(text)
        and (" " in phrase or goes_on[1] not in _NAME_GOES_ON)
    ):
        return ()
    parts = re.split(r",\s*(?:or\s+|and\s+)?|\s+(?:or|and|/|\+)\s+", phrase)
    if re.fullmatch(r"[A-Z][a-z]\w+(?:/[A-Z][a-z]\w+)+", phrase):
        parts = phrase.split("/")
    names = [_KIND.sub("", part.strip(" \"'*_\u201c\u201d\u2018\u2019")) for part in parts]
    if len(names) > 1 and any(" " in name for name in names):
        return ()
    names += [_MAKER.sub("", name) for name in names]
    fitting = (name for name in names if key_of(name) and len(name.split()) <= _MOST_WORDS)
    return tuple(dict.fromkeys(fitting))


def _opens_with_choosing(text: str) -> bool:
    lead = _LEAD.match(one_line(text, _LONGEST))
    return bool(lead and lead["verb"])


def _affirmed(text: str) -> str:
    """The part of `text` that says what is chosen, up to a word such as "instead of"."""
    return _CONTRAST.split(_LEAD.sub("", one_line(text, _LONGEST), 1), 1)[0]


@lru_cache(4096)
def chosen_names(record: Record) -> tuple[str, ...]:
    """The names that a record chose. A sentence counts only if it has a verb such as "use"."""
    for text in (record.choice, record.title):
        verb = "use " if _opens_with_choosing(text) else ""
        is_choice = verb or (text == record.choice and record.kind == DECISION)
        if is_choice and (names := option_names(verb + _affirmed(text))):
            return names
    return ()


@lru_cache(4096)
def kept_keys(record: Record) -> frozenset[str]:
    """The key of every name that its choice may be built on."""
    named = map(key_of, (*chosen_names(record), record.choice))
    return frozenset((*keys_within(_affirmed(record.choice)), *named))
