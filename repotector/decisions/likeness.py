"""Records that say nearly the same, or nearly the opposite. They are flagged and never dropped."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice

from repotector.decisions.record import CONTRACT, Record
from repotector.decisions.scope import may_overlap
from repotector.decisions.terms import terms_of

_LEAST_SHARED, _MOST_COMPARED, _MOST_NAMED = 0.7, 500, 3
_NEGATION = r"(?i)\b(?:not|never|no|avoid|don['\u2019]?t|cannot|without|stop)\b"
_CONTRAST = r"\b(instead of|rather than|over|before|after)\b"
# A term that this many records hold does not make a pair worth comparing.
_COMMON = 50


def lookalikes(
    new: Sequence[Record], old: Sequence[Record] = ()
) -> Iterator[tuple[Record, Record, str]]:
    """Each of `new` with a few similar earlier records, and whether it duplicates or contradicts
    them."""
    live = [each for each in (*old, *new) if each.is_live and each.kind != CONTRACT]
    terms = [terms_of(re.sub(_NEGATION, "", record.rule[:_MOST_COMPARED])) for record in live]
    asked = {record.id for record in new}
    holders: defaultdict[str, list[int]] = defaultdict(list)
    for number, (record, own) in enumerate(zip(live, terms, strict=True)):
        sharing = (n for term in sorted(own) for n in holders[term][-_COMMON:])
        alike = (
            live[n]
            for n in dict.fromkeys(sharing if record.id in asked else ())
            if len(own & terms[n]) >= _LEAST_SHARED * len(own | terms[n])
        )
        for other in islice((each for each in alike if _compete(record, each)), _MOST_NAMED):
            verb = "may contradict" if _opposed(record, other) else "nearly duplicates"
            yield record, other, verb
        for term in own:
            holders[term].append(number)


def _compete(one: Record, other: Record) -> bool:
    is_replacement = other.id in one.supersedes or one.id in other.supersedes
    return not is_replacement and may_overlap(one, other)


def _opposed(one: Record, other: Record) -> bool:
    """Whether two similar rules say the opposite.

    That is so if only one is negated, or if they put the same things on opposite sides of "instead
    of".
    """
    if bool(re.search(_NEGATION, one.rule)) != bool(re.search(_NEGATION, other.rule)):
        return True
    first, second = (re.split(_CONTRAST, each.rule.lower())[:2] for each in (one, other))
    if len(first) < 2 or len(second) < 2:
        return False
    is_reversed = {first[1], second[1]} == {"before", "after"}
    return is_reversed == (terms_of(first[0]) == terms_of(second[0]))
