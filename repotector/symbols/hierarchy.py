"""Which classes inherit from which."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator

from repotector.languages.model.declarations import CLASS
from repotector.languages.model.semantics import Lineage, Semantics
from repotector.languages.model.values import INSTANCE, Symbol, Value
from repotector.symbols.sources import Sources

_MOST_FILES_READ_QUICKLY = 40


class Hierarchy:
    def __init__(self, sources: Sources, semantics: Callable[[str], Semantics]) -> None:
        self._sources = sources
        self._semantics = semantics
        self._lineages: dict[tuple[Symbol, object], Lineage] = {}
        self._subtypes: dict[Symbol, list[Value] | None] = {}

    def lineage(self, value: Value) -> Lineage:
        """The class and its ancestors. One that several bases share comes after all of them."""
        key = value.symbol, value.arguments
        if key not in self._lineages:
            own = Value(INSTANCE, value.path, value.declarations, arguments=value.arguments)
            self._lineages[key] = Lineage((own,), is_whole=False)  # It may inherit from itself.
            if own.declarations:
                self._lineages[key] = self._trace(own)
        return self._lineages[key]

    def _trace(self, own: Value) -> Lineage:
        ancestors: dict[Symbol, Value] = {}
        libraries: list[str] = []
        is_whole = True
        for base in self._semantics(own.path).bases(own):
            if base is None or base.kind != INSTANCE:
                is_whole = False
            elif base.library:
                libraries.append(base.library)
            else:
                inherited = self.lineage(base)
                for each in inherited.classes:
                    ancestors.pop(each.symbol, None)
                    ancestors[each.symbol] = each
                libraries += inherited.libraries
                is_whole &= inherited.is_whole
        return Lineage((own, *ancestors.values()), tuple(dict.fromkeys(libraries)), is_whole)

    def subtypes(self, value: Value) -> list[Value] | None:
        """All classes that inherit from this one. None if they are too many to read quickly."""
        if value.symbol not in self._subtypes:
            self._subtypes[value.symbol] = self._descendants([value], _MOST_FILES_READ_QUICKLY)
        return self._subtypes[value.symbol]

    def all_subtypes(self, values: Collection[Value]) -> list[Value]:
        """All classes that inherit from any of these, which are in one language."""
        return self._descendants(values, None) or []

    def _descendants(self, roots: Collection[Value], most_files: int | None) -> list[Value] | None:
        symbols = {each.symbol for each in roots}
        descendants: dict[Symbol, Value] = {}
        read: set[str] = set()
        newest = list(roots)
        while newest:
            names = {each.declarations[0].short_name for each in newest}
            mentioning = self._sources.mentioning(names, newest[0].path)
            semantics = self._semantics(newest[0].path)
            paths = [p for p in mentioning if p not in read and semantics.may_extend(p, names)]
            read.update(paths)
            if most_files is not None and len(read) > most_files:
                return None
            self._sources.load(paths)
            newest = [
                each
                for each in self._classes_in(paths)
                if any(base.symbol in symbols for base in self.lineage(each).classes[1:])
            ]
            descendants.update((each.symbol, each) for each in newest)
        return list(descendants.values())

    def _classes_in(self, paths: list[str]) -> Iterator[Value]:
        for path in paths:
            model = self._sources.model(path)
            for declaration in model.declarations:
                if declaration.kind == CLASS:
                    yield Value(INSTANCE, path, (declaration,))
