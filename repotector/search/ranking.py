"""Orders files by how likely they are to hold what a question is about."""

from __future__ import annotations

import math
from typing import NamedTuple

from repotector.atlas.atlas import Atlas
from repotector.atlas.classify import CONFIG, DOCS, GENERATED, SOURCE, TEST, VENDORED
from repotector.atlas.files import File
from repotector.search.index import Part, TextIndex
from repotector.search.words import likeness, query_terms, stems

_CANDIDATES = 60
_SYMBOLS = 120
_KIND_COST = {TEST: 0.7, CONFIG: 0.7, DOCS: 1.0, GENERATED: 4.0, VENDORED: 4.0}


class Signals(NamedTuple):
    """The measures by which a file is ranked.

    The first four are text scores, each as a share of the best file's.
    """

    names: float
    body: float
    symbol: float
    history: float
    activity: float
    importers: float
    kind: float
    named: float
    """How nearly one of its definitions is called what was asked for."""


# Fitted to the commits of four projects, then moved toward names and away from tests and churn:
# a commit says where work happens, but the question here is what can be reused.
WEIGHTS = Signals(
    names=2.5, body=3.5, symbol=1.2, history=3, activity=0.5, importers=0.1, kind=1, named=6
)


class Ranked(NamedTuple):
    file: File
    signals: Signals
    symbols: list[Part]
    """The file's symbols that matched."""

    @property
    def score(self) -> float:
        return sum(weight * value for weight, value in zip(WEIGHTS, self.signals, strict=True))


def rank_files(index: TextIndex, atlas: Atlas, question: str) -> list[Ranked]:
    terms = query_terms(question)
    asked = stems(question)
    symbols: dict[str, list[Part]] = {}
    named: dict[str, float] = {}
    for part in index.parts("symbols", terms, _SYMBOLS):
        alike = likeness(asked, stems(part.title))
        named[part.path] = max(alike, named.get(part.path, 0.0))
        symbols.setdefault(part.path, []).append(part._replace(score=part.score * (1 + alike)))
    in_text = [
        _shares(index.by_names(terms, _CANDIDATES)),
        _shares(index.by_body(terms, 2 * _CANDIDATES)),
        _shares({path: max(part.score for part in parts) for path, parts in symbols.items()}),
    ]
    history = _shares(index.by_history(terms, _CANDIDATES))
    # History alone is no evidence that a thing exists.
    paths = sorted(set().union(*in_text, history if any(in_text) else ()))
    activity, importers = index.activity(paths), atlas.importers_of(paths)
    ranked = []
    for file in atlas.files(paths):
        names, body, symbol = (scores.get(file.path, 0.0) for scores in in_text)
        if file.kind not in (SOURCE, TEST) and not (names or body or symbol):
            continue  # A setting that was only committed along with the code is no answer.
        signals = Signals(
            names,
            body,
            symbol,
            history.get(file.path, 0.0),
            math.log(activity.get(file.path, 0.0) + 0.1),
            math.log1p(len(importers[file.path])),
            -_KIND_COST.get(file.kind, 0.0),
            0.0 if file.kind in _KIND_COST else named.get(file.path, 0.0),
        )
        ranked.append(Ranked(file, signals, symbols.get(file.path, [])))
    return sorted(ranked, key=lambda each: -each.score)


def _shares(scores: dict[str, float]) -> dict[str, float]:
    best = max(scores.values(), default=0.0) or 1.0
    return {path: score / best for path, score in scores.items()}
