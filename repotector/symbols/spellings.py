"""The words by which code can name a definition, and the files that may do so."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence
from typing import NamedTuple

from repotector.atlas.atlas import Atlas
from repotector.base.paths import folder_of, join
from repotector.languages.facts import STAR
from repotector.languages.model.values import Symbol
from repotector.symbols.program import Program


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
    aliases, in_reach = _through_imports([program.files, *earlier], tops)
    names = {symbol.name for symbol in aliases} - {"default"}
    for folder in {folder_of(symbol.path) for symbol in tops}:
        in_reach.update(join(folder, name) for name in program.files.children(folder))
    paths = {*sources.mentioning(members, like), *sources.mentioning_among(names, in_reach)}
    if names:
        qualified = _after_module(aliases).search
        others = set(sources.mentioning(names, like)) - paths
        paths.update(path for path in others if qualified(sources.text(path)))
    return Mentions(members | names, paths)


def _through_imports(atlases: Sequence[Atlas], tops: list[Symbol]) -> tuple[set[Symbol], set[str]]:
    """What each file that takes one of the names calls it, and the importers of all those files."""
    pending, aliases, in_reach = list(tops), set(tops), {symbol.path for symbol in tops}
    for path, local in pending:
        for atlas in atlases:
            facts = atlas.facts(path)
            bindings = facts.bindings if facts else {}
            offered = {local, *(name for name, inner in bindings.items() if inner == local)}
            aliases.update(Symbol(path, name) for name in offered)
            for importer, resolution in atlas.resolutions(atlas.importers(path)).items():
                in_reach.add(importer)
                names = [
                    pair for link in resolution.links if link.target == path for pair in link.names
                ]
                taken = {alias for name, alias in names if name in offered}
                taken |= offered if (STAR, STAR) in names else set()
                fresh = {Symbol(importer, alias) for alias in taken} - aliases
                pending += fresh
                aliases |= fresh
    return aliases, in_reach


def _after_module(symbols: set[Symbol]) -> re.Pattern[bytes]:
    """Finds a name just after that of its file or folder, as in `cart.total` or `cart, "total"`."""
    steps = (step for symbol in symbols for step in symbol.path.split("/")[-2:])
    modules = "|".join({re.escape(step.partition(".")[0]) for step in steps})
    names = "|".join({re.escape(symbol.name) for symbol in symbols})
    pattern = rf"""(?:{modules})(?:\.|::|,\s*["'])(?:{names})\b"""
    return re.compile(pattern.encode("utf-8", "replace"))
