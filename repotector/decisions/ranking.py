"""Which records bear on a topic or on some paths, and in what order."""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from repotector.decisions.record import CONFIDENCES, CONFIRMED, SEVERITIES, Record
from repotector.decisions.scope import closeness, stem_of
from repotector.decisions.terms import terms_of

# How a record bears on a question. Nothing lifts a record out of its tier.
UNRELATED, EVERYWHERE, IN_SCOPE, ON_TOPIC, BOTH = range(5)

_HALF_LIFE_DAYS = 90
_NEUTRAL, _PRIOR_RATINGS = 5.5, 3
_LEAST_OF_BEST = 0.3
_MOST_PATHS = 200


class Rating(NamedTuple):
    record: str
    score: int
    """From 1 to 10."""
    age_in_days: float


class Hit(NamedTuple):
    tier: int
    score: float
    record: Record


def helpfulness(ratings: Iterable[Rating]) -> dict[str, float]:
    """Each record's score from -1 to 1. Old ratings fade, and a single one counts for little."""
    sums: defaultdict[str, float] = defaultdict(float)
    weights: defaultdict[str, float] = defaultdict(float)
    for rating in ratings:
        weight = 0.5 ** (rating.age_in_days / _HALF_LIFE_DAYS)
        sums[rating.record] += weight * (rating.score - _NEUTRAL) / (_NEUTRAL - 1)
        weights[rating.record] += weight
    return {record: sums[record] / (weights[record] + _PRIOR_RATINGS) for record in sums}


def rank(
    records: Sequence[Record], topic: str, paths: Sequence[str], helpful: Mapping[str, float]
) -> list[Hit]:
    """All of `records`, best first, and the newest first among equals."""
    hits = []
    relevances = _relevances(records, topic)
    for record, relevance in zip(records, relevances, strict=True):
        near = max((closeness(record, path) for path in paths[:_MOST_PATHS]), default=0)
        if relevance:
            tier = BOTH if near else ON_TOPIC
        elif near:
            tier = IN_SCOPE
        elif not record.scope and any(record.holds_in(stem_of(path)) for path in paths or [""]):
            tier = EVERYWHERE
        else:
            tier = UNRELATED
        score = 2 * near + relevance + _weight(record) + 2 * helpful.get(record.id, 0)
        hits.append(Hit(tier, score, record))
    hits.sort(key=lambda hit: (hit.tier, hit.score, hit.record.sortable_date), reverse=True)
    return hits


def _weight(record: Record) -> float:
    """The record's weight, whatever the question. In a monorepo, a nearer record weighs more."""
    depth = record.base.count("/") + 1 if record.base else 0
    return (
        (0.25 if record.status == CONFIRMED else 0)
        + (1 if record.gates_edits else 0)
        + SEVERITIES.index(record.severity) / 2
        + CONFIDENCES.index(record.confidence) / 10
        + depth / 2
    )


def _relevances(records: Sequence[Record], topic: str) -> list[float]:
    asked = terms_of(topic)
    if not asked:
        return [0.0] * len(records)
    shared = [
        (asked & terms_of(_headline(record)), asked & terms_of(_body(record))) for record in records
    ]
    holders = Counter(term for headline, body in shared for term in headline | body)
    rarity = {term: math.log(1 + len(records) / count) for term, count in holders.items()}
    scores = [
        sum(rarity[term] * (2 if term in headline else 1) for term in sorted(headline | body))
        for headline, body in shared
    ]
    least = _LEAST_OF_BEST * max(scores, default=0)
    return [score if score >= least else 0.0 for score in scores]


def _headline(record: Record) -> str:
    options = (option for option, _, _ in record.rejected)
    return " ".join((record.title, record.choice, *record.keywords, *options))


def _body(record: Record) -> str:
    whys = (why for _, why, _ in record.rejected)
    return " ".join((record.rule, record.reason, record.consequences, *whys, *record.scope))
