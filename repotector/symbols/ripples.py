"""Follows changed definitions through the unchanged ones whose types are made of them."""

from __future__ import annotations

from typing import NamedTuple

from repotector.languages.model.declarations import ALIAS, Declaration
from repotector.languages.model.expressions import spells
from repotector.languages.model.values import Symbol
from repotector.symbols.program import Program
from repotector.symbols.spellings import Mentions, mentions_of


class Ripples(NamedTuple):
    carriers: set[Symbol]
    """The definitions that take, give, hold or extend a changed one, at any remove."""
    words: set[str]
    """New code that spells one of these may mean something else than its author saw."""
    paths: set[str]
    """The files that spell one already."""
    is_whole: bool
    """False if there were too many files to follow the change to its end."""


def ripples_of(
    program: Program, changed: Mentions, most_files: int, *, with_holders: bool = False
) -> Ripples:
    """How far a change carries.

    If `Cart` changes, so does what `def current() -> Cart` gives, and code that never names `Cart`
    is affected through `current`. `with_holders`, a member carries it to the type that has it too.
    """
    words, paths = set(changed.words), set(changed.paths)
    carriers: set[Symbol] = set()
    newest = changed
    while newest.words and len(paths) <= most_files:
        program.sources.load(newest.paths)
        fresh = {
            Symbol(path, each.name)
            for path in newest.paths
            for each in program.model(path).declarations
            if _is_made_of(each, newest.words)
        }
        if with_holders:
            fresh |= {holder_of(program, each) for each in fresh}
        newest = mentions_of(program, fresh - carriers)
        carriers |= fresh
        words |= newest.words
        paths |= newest.paths
    return Ripples(carriers, words, paths, is_whole=not newest.words)


def holder_of(program: Program, symbol: Symbol) -> Symbol:
    """The definition itself, or else for a member, the nearest named thing that has it."""
    model, name = program.model(symbol.path), symbol.name
    while "." in name and not model.named(name := name.rpartition(".")[0].partition("#")[0]):
        continue
    return Symbol(symbol.path, name)


def _is_made_of(declaration: Declaration, words: set[str]) -> bool:
    """An import of a changed name is only one more mention of it."""
    if declaration.kind == ALIAS and declaration.short_name in words:
        return False
    parts = (declaration.type, *declaration.bases, *(each.type for each in declaration.parameters))
    return any(spells(part, words) for part in parts)
