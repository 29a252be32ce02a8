"""The lines that use a definition, in the languages that have no symbol model."""

from __future__ import annotations

import re
from collections.abc import Iterator

from repotector.languages.model.values import Symbol
from repotector.languages.registry import family_of, symbol_family
from repotector.languages.wiring import CONSTRUCTOR_NAMES
from repotector.symbols.by_name.views import Views
from repotector.symbols.code import Code
from repotector.symbols.places import GUESSED, IMPORT, Place

# The dots in such a name are those of its namespace, and a link spells them all.
_NAMED_IN_FULL = ("class", "module", "interface", "struct", "enum", "trait")
_MOST_SEARCHED_FOR_HEIRS = 40
_IMPLIED_THIS = ("java", "kotlin", "scala", "csharp", "c", "ruby")


class UsesByName:
    def __init__(self, code: Code) -> None:
        self.code = code
        self.views = Views(code).of
        self._found: dict[Symbol, list[Place]] = {}

    def owner(self, symbol: Symbol) -> Symbol | None:
        """The class or the like that a member belongs to. Go and Rust may declare it elsewhere."""
        name = symbol.name.rpartition(".")[0]
        if not name or (
            not symbol_family(symbol.path) and self.code.kind(symbol) in _NAMED_IN_FULL
        ):
            return None
        if self.code.defines(symbol.path, name):
            return Symbol(symbol.path, name)
        links = self.code.atlas.resolution(symbol.path).links
        homes = (link.target for link in links if any(name == taken for taken, _ in link.names))
        return Symbol(next(homes, symbol.path), name)

    def of(self, symbol: Symbol) -> list[Place]:
        if symbol not in self._found:
            owner = self.owner(symbol)
            found = self._of_member(symbol, owner) if owner else self._by_name(symbol)
            self._found[symbol] = sorted(set(found))
        return self._found[symbol]

    def _by_name(self, symbol: Symbol) -> Iterator[Place]:
        views = self.views(symbol)
        self.code.atlas.load_facts({view.path for view in views})
        for path, spelling, imported_at in views:
            lines = [line for _, line in self._spelling(path, spelling)]
            yield from (Place(path, line) for line in lines)
            if imported_at and not lines:
                yield Place(path, imported_at, IMPORT)

    def _spelling(self, path: str, spelling: str) -> Iterator[tuple[str, int]]:
        """The chains that start so, or that hold it anywhere if it starts with a dot."""
        for chain, lines in self.code.chains(path).items():
            at = f"{chain}.".find(f"{spelling}.")
            if at == 0 or (at > 0 and spelling.startswith(".")):
                yield from ((chain, line) for line in lines)

    def _of_member(self, symbol: Symbol, owner: Symbol) -> Iterator[Place]:
        """No type is known, so a member counts by its name wherever its class is in view."""
        name = symbol.name.rpartition(".")[2]
        yield from self._by_name(symbol)
        if name in CONSTRUCTOR_NAMES or name == owner.name.rpartition(".")[2]:
            yield from self.of(owner)
            return
        spellers = self.code.spelling(sorted(self._in_view(owner)), name)
        self.code.atlas.load_facts(spellers)
        for path in spellers:
            for chain, line in self._spelling(path, f".{name}"):
                # The member may be that of a class of the file's own.
                other = Symbol(path, f"{chain}.".partition(f".{name}.")[0] + f".{name}")
                if other == symbol or not self.code.defines(*other):
                    yield Place(path, line, GUESSED)
        if spellers and family_of(symbol.path) in _IMPLIED_THIS:
            yield from self._inherited(owner, name, spellers)

    def _inherited(self, owner: Symbol, name: str, spellers: list[str]) -> Iterator[Place]:
        """A subclass calls a method by its bare name, which a file's facts leave out."""
        call = rf"(?!\s*/?\*)(?:[^\"/#]|/(?!/)|\"[^\"]*\")*?(?<![\w.>:]){re.escape(name)}\s*\("
        for path, heir in self._heirs(owner):
            if path in spellers and not self.code.has_member(path, name):
                body, lines = self.code.definitions(path)[heir][0], self.code.lines(path)
                numbered = enumerate(lines[body.line - 1 : body.end_line], body.line)
                yield from (
                    Place(path, number) for number, line in numbered if re.match(call, line)
                )

    def _in_view(self, owner: Symbol) -> set[str]:
        """The files that can name a class or a subclass, or that import its file."""
        while outer := self.owner(owner):
            owner = outer
        files: set[str] = set()
        lineage = [owner]
        for each in lineage:
            files.update(view.path for view in self.views(each))
            files.update(self.code.atlas.importers(each.path))
            if len(files) <= _MOST_SEARCHED_FOR_HEIRS:
                lineage += [heir for heir in self._heirs(each) if heir not in lineage]
        return files

    def _heirs(self, parent: Symbol) -> set[Symbol]:
        """The classes that use another in their header."""
        return {
            Symbol(use.path, name)
            for use in self.of(parent)
            for name in self.code.holders(use.path).get(use.line, ())
            for first in self.code.definitions(use.path)[name][:1]
            if first.kind in _NAMED_IN_FULL and parent.name in first.signature
        }
