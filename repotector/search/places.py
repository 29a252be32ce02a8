"""Finds the place within a matching file that best answers the question."""

from __future__ import annotations

from repotector.atlas.atlas import Atlas
from repotector.atlas.classify import TEST
from repotector.languages.facts import Definition, Facts
from repotector.search.excerpts import symbol_hit
from repotector.search.hits import Hit
from repotector.search.ranking import Ranked
from repotector.search.sections import lines_of
from repotector.search.words import likeness, stems

_PRIVATE_SHARE = 0.8
_MOST_OTHERS, _LEAST_LIKENESS = 3, 0.4


def code_hits(atlas: Atlas, ranked: list[Ranked], asked: set[str]) -> list[Hit]:
    atlas.load_facts(each.file.path for each in ranked)
    hits = []
    for each in ranked:
        facts = atlas.facts(each.file.path) or Facts()
        found = _by_symbol(each, facts, asked) if each.symbols else None
        hits.append(found or _by_text(atlas, each, facts, asked))
    return hits


def _by_symbol(ranked: Ranked, facts: Facts, asked: set[str]) -> Hit:
    scored = [(facts.definitions[part.number], part.score) for part in ranked.symbols]
    scored.sort(key=lambda pair: -pair[1] * (1 if _is_public(pair[0], facts) else _PRIVATE_SHARE))
    best = scored[0][0]
    others = {
        each.name: each.line
        for each, _ in scored
        if each.name != best.name and likeness(asked, _own_stems(each)) >= _LEAST_LIKENESS
    }
    return symbol_hit(ranked.file.path, best)._replace(also=tuple(others.items())[:_MOST_OTHERS])


def _by_text(atlas: Atlas, ranked: Ranked, facts: Facts, asked: set[str]) -> Hit:
    """The definition around the line that says most of what was asked, or else the main export."""
    file = ranked.file
    lines = lines_of((atlas.text(file.path) or "").lower()) if ranked.signals.body else []
    said = [sum(stem in line for stem in asked) for line in lines]
    if facts.definitions and file.kind != TEST:

        def merit(each: Definition) -> tuple[int, ...]:
            most, size = (
                max(said[each.line - 1 : each.end_line], default=0),
                each.end_line - each.line,
            )
            named = len(asked & _own_stems(each))
            return named, most, _is_public(each, facts), -size if most else size

        return symbol_hit(file.path, max(facts.definitions, key=merit))
    return Hit("file", file.path, said.index(max(said)) + 1 if said else 1, purpose=file.purpose)


def _own_stems(definition: Definition) -> set[str]:
    return stems(definition.name.rpartition(".")[2])


def _is_public(definition: Definition, facts: Facts) -> bool:
    owner, _, name = definition.name.partition(".")
    return owner in facts.exports and not name.startswith("_")
