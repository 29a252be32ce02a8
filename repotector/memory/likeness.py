"""Records that say nearly the same, or nearly the opposite. They are flagged and never dropped."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from repotector.memory.record import CONTRACT, Record
from repotector.memory.scope import may_overlap
from repotector.memory.terms import terms_of

_LEAST_SHARED = 0.7
_NEGATION = r"(?i)\b(?:not|never|no|avoid|don['\u2019]?t|cannot|without|stop)\b"
_CONTRAST = r"\b(instead of|rather than|over|before|after)\b"
# A term that this many records hold does not make a pair worth comparing.
_COMMON = 50


def lookalikes(records: Sequence[Record]) -> Iterator[tuple[Record, Record, str]]:
    """Each pair once, with what the one does to the other."""
    live = [each for each in records if each.is_live and each.kind != CONTRACT]
    terms = [terms_of(re.sub(_NEGATION, "", record.rule[:500])) for record in live]
    holders: defaultdict[str, list[int]] = defaultdict(list)
    for number, record in enumerate(live):
        own = terms[number]
        for earlier in Counter(n for term in own for n in holders[term][-_COMMON:]):
            other, theirs = live[earlier], terms[earlier]
            is_alike = len(own & theirs) >= _LEAST_SHARED * len(own | theirs)
            is_replacement = other.id in record.supersedes or record.id in other.supersedes
            if is_alike and not is_replacement and may_overlap(record, other):
                yield (
                    record,
                    other,
                    "may contradict" if _opposed(record, other) else "nearly duplicates",
                )
        for term in own:
            holders[term].append(number)


def _opposed(one: Record, other: Record) -> bool:
    """One is negated, or they put the same things on opposite sides of "instead of"."""
    if bool(re.search(_NEGATION, one.rule)) != bool(re.search(_NEGATION, other.rule)):
        return True
    first, second = (re.split(_CONTRAST, each.rule.lower())[:2] for each in (one, other))
    if len(first) < 2 or len(second) < 2:
        return False
    is_reversed = {first[1], second[1]} == {"before", "after"}
    return is_reversed == (terms_of(first[0]) == terms_of(second[0]))
