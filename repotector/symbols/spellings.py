"""The words by which code can name a definition, and the files that may do so."""

from __future__ import annotations

import re
from collections.abc import Collection
from functools import cache
from math import inf
from typing import NamedTuple

from repotector.atlas.atlas import Atlas
from repotector.atlas.blast import dependents, links_into
from repotector.base.paths import folder_of, join
from repotector.languages.facts import STAR
from repotector.languages.model.values import Symbol
from repotector.symbols.program import Program

# A name that more files spell, such as `id`, says nothing about a value of unknown type.
_MOST_FILES_GUESSED_IN = 50


class Mentions(NamedTuple):
    words: set[str]
    """Their own names, and those that exports and imports give them, as `import a as b` does."""
    paths: set[str]


def mentions_of(program: Program, symbols: Collection[Symbol], *earlier: Atlas) -> Mentions:
    """Where these definitions, which are all in one language, may be used.

    Any file may reach a member. A top-level name is in reach of its folder, of the importers, in an
    `earlier` atlas too, and of a file that spells it after its module, as `"shop.cart.total"` does.
    """
    if not symbols:
        return Mentions(set(), set())
    like, sources = min(symbols).path, program.sources
    members = {symbol.name.rpartition(".")[2] for symbol in symbols if "." in symbol.name}
    tops = [symbol for symbol in symbols if "." not in symbol.name]
    aliases, in_reach = Aliases(program.files, *earlier).of_all(tops)
    names = {symbol.name for symbol in aliases} - {"default"}
    for folder in {folder_of(symbol.path) for symbol in tops}:
        in_reach.update(join(folder, name) for name in program.files.children(folder))
    paths = set(sources.mentioning(members, like))
    if len(paths) > _MOST_FILES_GUESSED_IN and program.semantics(like).needs_imports:
        homes = {symbol.path for symbol in symbols if "." in symbol.name}
        paths &= homes.union(*(dependents(atlas, homes) for atlas in (program.files, *earlier)))
    paths.update(sources.mentioning_among(names, in_reach))
    if names:
        qualified = _after_module(aliases.keys()).search
        others = set(sources.mentioning(names, like)) - paths
        paths.update(path for path in others if qualified(sources.text(path)))
    return Mentions(members | names, paths)


Taken = tuple[dict[Symbol, int], set[str]]
"""What each file that takes a name calls it, with the line of the import that names it or else 0,
and the importers of all those files."""


class Aliases:
    """Follows top-level names away from their files, through imports and re-exports."""

    def __init__(self, *atlases: Atlas, most: float = inf) -> None:
        """A name is followed no further once more than `most` files have taken it."""
        self._most = most
        self._atlases = atlases
        self._takers: dict[str, dict[str, list[tuple[str, str, int]]]] = {}
        self._importers: dict[str, set[str]] = {}
        self.of = cache(lambda symbol: self.of_all([symbol]))

    def of_all(self, tops: Collection[Symbol]) -> Taken:
        aliases, in_reach = dict.fromkeys(tops, 0), {symbol.path for symbol in tops}
        newest = list(aliases)
        while newest:
            self._load({symbol.path for symbol in newest} - self._takers.keys())
            fresh: dict[Symbol, int] = {}
            for path, local in newest:
                if not self._importers[path] and aliases[Symbol(path, local)]:
                    continue
                in_reach |= self._importers[path]
                takers = self._takers[path]
                for name in self._offered(path, local):
                    aliases.setdefault(Symbol(path, name), 0)
                    fresh |= {Symbol(taker, name): 0 for taker, _, _ in takers.get(STAR, ())}
                    fresh |= {Symbol(it, alias): line for it, alias, line in takers.get(name, ())}
            newest = [symbol for symbol in fresh if symbol not in aliases]
            aliases.update((symbol, fresh[symbol]) for symbol in newest)
            if len(aliases) > self._most:
                break
        return aliases, in_reach

    def _offered(self, path: str, local: str) -> set[str]:
        """The names by which importers can take what a file itself calls `local`."""
        every = (facts.bindings for atlas in self._atlases if (facts := atlas.facts(path)))
        return {local, *(name for each in every for name, inner in each.items() if inner == local)}

    def _load(self, paths: set[str]) -> None:
        for path in paths:
            self._takers[path], self._importers[path] = {}, set()
        for atlas in self._atlases if paths else ():
            for importer, link in links_into(atlas, paths):
                self._importers[link.target].add(importer)
                takers = self._takers[link.target]
                for name, alias in link.names:
                    takers.setdefault(name, []).append((importer, alias, link.line))
            atlas.load_facts(path for path in paths if self._importers[path])


def _after_module(symbols: Collection[Symbol]) -> re.Pattern[bytes]:
    """Finds a name just after that of its file or folder, as in `cart.total` or `cart, "total"`."""
    steps = (step for symbol in symbols for step in symbol.path.split("/")[-2:])
    modules = "|".join({re.escape(step.partition(".")[0]) for step in steps})
    names = "|".join({re.escape(symbol.name) for symbol in symbols})
    pattern = rf"""(?:{modules})(?:\.|::|,\s*["'])(?:{names})\b"""
    return re.compile(pattern.encode("utf-8", "replace"))
