"""Follows changed definitions through the unchanged ones whose types are made of them."""

from __future__ import annotations

from typing import NamedTuple

from repotector.languages.model.declarations import Declaration
from repotector.languages.model.expressions import spells
from repotector.languages.model.values import Symbol
from repotector.symbols.endangered import Endangered
from repotector.symbols.program import Program
from repotector.symbols.spellings import mentions_of

_MOST_FILES = 100


class Ripples(NamedTuple):
    words: set[str]
    """New code that spells one of these may mean something else than its author saw."""
    paths: set[str]
    """The files that spell one already."""


def ripples_of(program: Program, endangered: Endangered) -> Ripples | None:
    """How far a change carries. None if it reaches too many files to follow.

    If `Cart` changes, so does what `def current() -> Cart` gives, and code that never names `Cart`
    is affected through `current`.
    """
    words, paths = set(endangered.words), set(endangered.paths)
    followed: set[Symbol] = set()
    while len(paths) <= _MOST_FILES:
        program.sources.load(paths)
        made_of_them = {
            Symbol(path, each.name)
            for path in paths
            for each in program.model(path).declarations
            if each.short_name not in words and _is_made_of(each, words)
        }
        if not (fresh := made_of_them - followed):
            return Ripples(words, paths)
        followed |= fresh
        mentions = mentions_of(program, fresh)
        words |= mentions.words
        paths |= mentions.paths
    return None


def _is_made_of(declaration: Declaration, words: set[str]) -> bool:
    parts = (declaration.type, *declaration.bases, *(each.type for each in declaration.parameters))
    return any(spells(part, words) for part in parts)
