"""Which files can see a definition, and what each of them calls it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from repotector.atlas.blast import links_into
from repotector.base.paths import folder_of, join
from repotector.languages.facts import DEFERRED, REEXPORT, STAR, Link
from repotector.languages.mentions import READ_ON_DEMAND
from repotector.languages.model.values import Symbol
from repotector.languages.registry import family_of
from repotector.symbols.by_name.includes import declaring_headers, openers
from repotector.symbols.code import Code

_PACKAGE, _DEFAULT = "__init__.py", "default"
# Modules that hold one another would make ever longer names.
_LONGEST_CHAIN = 6


class View(NamedTuple):
    path: str
    spelling: str
    """With a leading dot if the file holds the module in a value that has no name."""
    line: int = 0
    """That of the import which gives the view."""
    is_named: bool = False
    """Whether that import itself names the definition."""


_Taken = tuple[View | None, list[Symbol]]
"""An importer's view of what a file offers, and what that importer offers in turn."""


class _Importers:
    """The imports of one file, by how they would take a name from it."""

    def __init__(self) -> None:
        self.by_name: defaultdict[str, list[tuple[str, Link, str]]] = defaultdict(list)
        self.whole: defaultdict[str, list[Link]] = defaultdict(list)


class Views:
    def __init__(self, code: Code) -> None:
        self._code, self._atlas = code, code.atlas
        self._importers: dict[str, _Importers] = {}

    def of(self, symbol: Symbol) -> list[View]:
        """Follows aliases, module objects, star imports and re-exports, away from the home."""
        if family_of(symbol.path) not in READ_ON_DEMAND:
            return self._linked(symbol)
        views = [View(symbol.path, symbol.name)]
        offers = self._offers(symbol.path, symbol.name)
        seen = set(offers)
        while offers:
            self._load({offer.path for offer in offers})
            self._code.read_words([p for o in offers for p in self._importers[o.path].whole])
            further = [*self._in_packages(offers, symbol.path)]
            for offer in offers:
                for taken in (self._by_name, self._by_star, self._by_module):
                    for view, passed_on in taken(offer):
                        views += [view] if view else []
                        further += passed_on
            fresh = (each for each in dict.fromkeys(further) if each not in seen)
            offers = [each for each in fresh if each.name.count(".") < _LONGEST_CHAIN]
            seen.update(offers)
        return list(dict.fromkeys(views))

    def _by_name(self, offer: Symbol) -> Iterator[_Taken]:
        head, dot, rest = offer.name.partition(".")
        for path, link, local in self._importers[offer.path].by_name.get(head, ()):
            spelling = local + dot + rest
            passed_on = self._offers(path, spelling) if link.flags & REEXPORT else []
            yield View(path, spelling, link.line, not rest), passed_on

    def _by_star(self, offer: Symbol) -> Iterator[_Taken]:
        """Only in Python can the file itself use what a star brings."""
        head = offer.name.partition(".")[0]
        for path, link, _ in self._importers[offer.path].by_name.get(STAR, ()):
            facts, is_python = self._atlas.facts(path), family_of(path) == "python"
            if facts and head not in facts.bindings and (is_python or head != _DEFAULT):
                view = View(path, offer.name, link.line) if is_python else None
                yield view, [Symbol(path, offer.name)] if link.flags & REEXPORT else []

    def _by_module(self, offer: Symbol) -> Iterator[_Taken]:
        holders = self._importers[offer.path].whole
        spellers = set(self._code.spelling(holders, offer.name.rpartition(".")[2]))
        for path, links in holders.items():
            # Any Python module passes on the modules that it imports, but only a package means to.
            passes_on = not path.endswith(".py") or path.endswith(_PACKAGE)
            for link in links if passes_on or path in spellers else ():
                is_lazy = offer.name == _DEFAULT and not link.binds
                view = View(path, f"{link.binds}.{offer.name}", link.line, is_lazy)
                is_offered = passes_on and link.flags & REEXPORT
                passed_on = self._offers(path, view.spelling) if is_offered else []
                yield view if is_lazy or path in spellers else None, passed_on

    def _offers(self, path: str, spelling: str) -> list[Symbol]:
        """The names by which importers can take what a file itself calls `spelling`."""
        if family_of(path) == "python":
            return [Symbol(path, spelling)]
        head, dot, rest = spelling.partition(".")
        facts = self._atlas.facts(path)
        bindings = facts.bindings.items() if facts else ()
        return [Symbol(path, public + dot + rest) for public, local in bindings if local == head]

    def _in_packages(self, offers: list[Symbol], home: str) -> Iterator[Symbol]:
        """A Python module, once loaded, is an attribute of its package."""
        for path, name in offers:
            if path != home and not path.endswith(_PACKAGE):
                continue
            module = path.removesuffix(".py").removesuffix("/__init__")
            package, stem = join(folder_of(module), _PACKAGE), module.rpartition("/")[2]
            if path.endswith(".py") and package != path and self._atlas.file(package):
                links = self._atlas.resolution(package).links
                if not any(stem == local for link in links for _, local in link.names):
                    yield Symbol(package, f"{stem}.{name}")

    def _linked(self, symbol: Symbol) -> list[View]:
        """In the other languages a link names the definition itself, unless it opens a file."""
        own_name = symbol.name.rpartition(".")[2]
        homes = {symbol.path, *declaring_headers(self._code, symbol)}
        views = [View(home, own_name) for home in homes]
        self._load(homes)
        views += (
            View(path, local, link.line, True)
            for home in homes
            for name, takers in self._importers[home].by_name.items()
            if f"{name}.".startswith(f"{symbol.name}.")
            for path, link, local in takers
            if local != STAR and (name == symbol.name or not local.startswith("."))
        )
        return views + [View(path, own_name) for path in openers(self._code, symbol, homes)]

    def _load(self, targets: set[str]) -> None:
        unread = {target: _Importers() for target in targets if target not in self._importers}
        self._importers |= unread
        for path, link in links_into(self._atlas, unread):
            importers = unread[link.target]
            for name, local in link.names:
                importers.by_name[name].append((path, link, local))
            if link.binds or (not link.names and link.flags & DEFERRED):
                importers.whole[path].append(link)
