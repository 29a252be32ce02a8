"""The lines that use a definition, in the languages that have no symbol model."""

from __future__ import annotations

import re
from collections.abc import Iterator

from repotector.languages.mentions import READ_ON_DEMAND, SELF, Mention, imported_at
from repotector.languages.model.values import Symbol
from repotector.languages.registry import family_of, symbol_family
from repotector.languages.wiring import CONSTRUCTOR_NAMES
from repotector.symbols.by_name.views import View, Views
from repotector.symbols.code import Code
from repotector.symbols.places import GUESSED, IMPORT, Place

# The dots in such a name are those of its namespace, and a link spells them all.
_NAMED_IN_FULL = ("class", "module", "interface", "struct", "enum", "trait")
_MOST_SEARCHED_FOR_HEIRS = 40
_IMPLIED_THIS = ("java", "kotlin", "scala", "csharp", "c", "ruby")


class UsesByName:
    def __init__(self, code: Code) -> None:
        self.code = code
        self._finder = Views(code)
        self._views: dict[Symbol, list[View]] = {}
        self._found: dict[Symbol, list[Place]] = {}

    def views(self, symbol: Symbol) -> list[View]:
        if symbol not in self._views:
            self._views[symbol] = self._finder.of(symbol)
        return self._views[symbol]

    def owner(self, symbol: Symbol) -> Symbol | None:
        """The class or the like that a member belongs to. Go and Rust may declare it elsewhere."""
        name = symbol.name.rpartition(".")[0]
        is_linked = not symbol_family(symbol.path) and family_of(symbol.path) not in READ_ON_DEMAND
        if not name or (is_linked and self.code.kind(symbol) in _NAMED_IN_FULL):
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
        self.code.load(view.path for view in views)
        for view in views:
            mentions = self._mentions(view)
            yield from (Place(view.path, each.line) for each in mentions)
            if view.is_named and not mentions and not self._picks_later(view):
                yield Place(view.path, view.line, IMPORT)

    def _picks_later(self, view: View) -> bool:
        """A bare `import()` is taken for its default, as `lazy` takes it, unless `then` follows."""
        later = self.code.mentions(view.path).of_member("then") if view.spelling[0] == "." else ()
        return any(0 <= each.line - view.line <= 1 for each in later)

    def _mentions(self, view: View) -> list[Mention]:
        mentions = self.code.mentions(view.path)
        if view.spelling.startswith("."):
            return mentions.of_member(view.spelling[1:])
        head = view.spelling.partition(".")[0]
        is_inner = mentions.starting(imported_at(view.line, head))
        return mentions.starting(
            imported_at(view.line, view.spelling) if is_inner else view.spelling
        )

    def _of_member(self, symbol: Symbol, owner: Symbol) -> Iterator[Place]:
        """No type is known, so a member counts by its name wherever its class is in view."""
        name = symbol.name.rpartition(".")[2]
        is_linked = family_of(symbol.path) not in READ_ON_DEMAND
        if is_linked:
            yield from self._by_name(symbol)
        if name in CONSTRUCTOR_NAMES or name == owner.name.rpartition(".")[2]:
            yield from self.of(owner)
            return
        spellers = self.code.spelling(sorted(self.in_view(owner)), name)
        self.code.load(spellers)
        for path in spellers:
            for mention in self.code.mentions(path).of_member(name):
                if not self._means_another(path, mention, symbol):
                    yield Place(path, mention.line, GUESSED)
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

    def in_view(self, owner: Symbol) -> set[str]:
        """The files that can name a class or a subclass, or that import its file."""
        while outer := self.owner(owner):
            owner = outer
        files: set[str] = set()
        lineage = [owner]
        for each in lineage:
            files.update(view.path for view in self.views(each))
            # A Go import reaches every file of a package, whatever it uses.
            files.update(
                () if family_of(each.path) == "go" else self.code.atlas.importers(each.path)
            )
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

    def _means_another(self, path: str, mention: Mention, symbol: Symbol) -> bool:
        """Whether the member is that of a module, or of a class of the file's own."""
        name = symbol.name.rpartition(".")[2]
        holder = f"{mention.chain}.".partition(f".{name}.")[0]
        if not holder:
            return False
        if holder == SELF:
            holder = self.code.holders(path).get(mention.line, ("",))[-1]
            holder = holder.rpartition(".")[0] or holder
        elif family_of(path) in READ_ON_DEMAND and holder in self.code.modules(path):
            return True
        other = Symbol(path, f"{holder}.{name}")
        return other != symbol and self.code.defines(*other)
