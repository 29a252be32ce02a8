"""Who sees a definition in the languages whose imports take all that a file declares."""

from __future__ import annotations

from repotector.atlas.blast import dependents, links_into
from repotector.languages.facts import STAR
from repotector.languages.model.values import Symbol
from repotector.languages.registry import family_of
from repotector.symbols.code import Code


def declaring_headers(code: Code, symbol: Symbol) -> list[str]:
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


def openers(code: Code, symbol: Symbol, homes: set[str]) -> list[str]:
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
