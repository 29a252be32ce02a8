"""Which files can see a definition, and what each of them calls it."""

from __future__ import annotations

from collections import defaultdict
from functools import cache
from typing import NamedTuple

from repotector.atlas.blast import dependents, links_into
from repotector.languages.facts import STAR
from repotector.languages.model.values import Symbol
from repotector.languages.registry import family_of
from repotector.symbols.code import Code


class View(NamedTuple):
    path: str
    spelling: str
    line: int = 0
    """That of the import which names the definition, if one does."""


class Views:
    def __init__(self, code: Code) -> None:
        self._code = code
        self._taken_from = cache(self._read_importers)
        self.of = cache(self._find)

    def _find(self, symbol: Symbol) -> list[View]:
        """A link names the definition itself, unless it opens a whole file."""
        own_name = symbol.name.rpartition(".")[2]
        homes = {symbol.path, *_declaring_headers(self._code, symbol)}
        named = (
            view
            for home in homes
            for name, views in self._taken_from(home).items()
            if f"{name}.".startswith(f"{symbol.name}.")
            for view in views
            if view.spelling != STAR and (name == symbol.name or not view.spelling.startswith("."))
        )
        unnamed = (*homes, *_openers(self._code, symbol, homes))
        return [*named, *(View(path, own_name) for path in unnamed)]

    def _read_importers(self, home: str) -> dict[str, list[View]]:
        by_name = defaultdict(list)
        for path, link in links_into(self._code.atlas, [home]):
            for name, local in link.names:
                by_name[name].append(View(path, local, link.line))
        return by_name


def _declaring_headers(code: Code, symbol: Symbol) -> list[str]:
    """Those that a C file includes, and that declare what it defines."""
    facts = code.atlas.facts(symbol.path)
    if family_of(symbol.path) != "c" or not facts or symbol.name not in facts.exports:
        return []
    included = {symbol.path}
    frontier = included.copy()
    while frontier:
        resolutions = code.atlas.resolutions(frontier).values()
        frontier = {link.target for each in resolutions for link in each.links} - included
        included |= frontier
    spellers = code.spelling(included, symbol.name.rpartition(".")[2])
    return [path for path in spellers if code.defines(path, symbol.name)]


def _openers(code: Code, symbol: Symbol, homes: set[str]) -> list[str]:
    """The files that take everything from one of `homes`, and have no such name of their own."""
    family, atlas = family_of(symbol.path), code.atlas
    owner, _, name = symbol.name.rpartition(".")
    if family == "c":
        files = set(dependents(atlas, homes))
    elif family == "haskell":
        files = {path for path, link in links_into(atlas, homes) if (STAR, STAR) in link.names}
    elif owner:
        links = ((path, dict(link.names)) for path, link in links_into(atlas, homes))
        files = {path for path, names in links if STAR in names and owner in names}
        return _without_their_own(code, files, name)
    else:
        return []
    spellers = code.spelling(files, name)
    atlas.load_facts(spellers)
    return [
        path
        for path in spellers
        if (facts := atlas.facts(path))
        if symbol.name not in facts.bindings or (family == "c" and symbol.name in facts.exports)
    ]


def _without_their_own(code: Code, files: set[str], member: str) -> list[str]:
    return [path for path in code.spelling(files, member) if not code.has_member(path, member)]
