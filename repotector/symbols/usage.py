"""The lines that use a definition, for a question that asks about one after another.

A language with a symbol model is asked what each reference means. The others go by name.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cache
from math import inf

from repotector.atlas.blast import dependents
from repotector.base.paths import folder_of, join
from repotector.languages.model.declarations import ALIAS
from repotector.languages.model.expressions import MEMBER
from repotector.languages.model.focus import EVERYTHING, on_words
from repotector.languages.model.references import IMPORTS, Reference
from repotector.languages.model.values import MODULE, Symbol
from repotector.languages.registry import family_of, symbol_family
from repotector.symbols import users
from repotector.symbols.by_name.uses import UsesByName
from repotector.symbols.checking import resolve_use
from repotector.symbols.code import Code, extensions_of
from repotector.symbols.places import CERTAIN, GUESSED, IMPORT, THROUGH_BASE, Place
from repotector.symbols.spellings import Aliases

# A language with no more files than this is cheap enough to read whole.
SMALL = 1000


class Usage:
    def __init__(self, code: Code, most_read: float = inf) -> None:
        """A name that more than `most_read` files import is placed by its imports alone."""
        self.code = code
        self.too_popular: list[Symbol] = []
        self.files_like = cache(self._files_of_family)
        self._family_set = cache(lambda family: set(self.files_like(family)))
        self._most_read = most_read
        self._aliases = Aliases(code.atlas, most=most_read)
        self._by_name = UsesByName(code)
        self._found: dict[Symbol, list[Place]] = {}
        self._candidates: dict[Symbol, tuple[set[str], list[str]]] = {}
        self._references: dict[tuple[str, str], dict[str, list[Reference]]] = {}

    def _files_of_family(self, family: str) -> list[str]:
        named = self.code.atlas.named
        return [path for each in extensions_of([family]) for path in named(f"*.{each}")]

    def is_small(self, path: str) -> bool:
        """Whether the file's language is cheap enough to read whole."""
        return len(self.files_like(family_of(path))) <= SMALL

    def owner(self, symbol: Symbol) -> Symbol | None:
        """The class or the like that a member belongs to."""
        return self._by_name.owner(symbol)

    def of(self, symbol: Symbol, unread: Collection[str] = ()) -> list[Place]:
        """Each use. A file in `unread` is not parsed: if it may use the name, it gives line 0."""
        if symbol in self._found:
            return self._found[symbol]
        if not symbol_family(symbol.path):
            places = self._by_name.of(symbol)
        else:
            places = _without_idle_imports(self._resolved(symbol, unread))
            places += self._in_other_languages(symbol)
        found = sorted(set(places))
        if not unread:
            self._found[symbol] = found
        return found

    def _in_other_languages(self, symbol: Symbol) -> list[Place]:
        """The uses in importers that have no symbol model, as Kotlin's of a Java class."""
        one_of_each = {it.rpartition(".")[2]: it for it in self.code.atlas.importers(symbol.path)}
        if all(map(symbol_family, one_of_each.values())):
            return []
        return [each for each in self._by_name.of(symbol) if not symbol_family(each.path)]

    def candidates(self, symbol: Symbol) -> tuple[set[str], list[str]]:
        """The words by which a definition can be named, and the files in reach that spell one."""
        if not symbol_family(symbol.path):
            return set(), [view.path for view in self._by_name.views(symbol)]
        if symbol not in self._candidates:
            self._candidates[symbol] = self._spellers(symbol)
        return self._candidates[symbol]

    def _spellers(self, symbol: Symbol) -> tuple[set[str], list[str]]:
        code, path = self.code, symbol.path
        owner = self.owner(symbol)
        built = owner if owner and users.is_built_by_name(code.program, symbol) else None
        words, reach = {symbol.name.rpartition(".")[2]}, {path}
        if built and self.is_small(path):
            heirs = code.program.hierarchy.all_subtypes(
                [*filter(None, [code.program.value_of(built)])]
            )
            words.update(heir.declarations[0].short_name for heir in heirs)
        if top := (built if owner else symbol):
            aliases, importers = self._aliases.of(top)
            if len(aliases) > self._most_read:
                self.too_popular.append(symbol)
                return words, [path]
            words |= {each.name.rpartition(".")[2] for each in aliases} - {"default"}
            folder = folder_of(path)
            reach |= importers | {join(folder, name) for name in code.atlas.children(folder)}
        if owner and self.is_small(path):
            reach.update(self.files_like(family_of(path)))
        elif owner:
            # Only code that depends on the class can be sure to hold one.
            homes = {path, owner.path, *(e.path for e in users.overridden(code.program, symbol))}
            reach |= homes | dependents(code.atlas, [path, owner.path]).keys()
        elif self.is_small(path):
            # A patch's target names the module in a string, with no import.
            module = path.removesuffix("/__init__.py").rpartition("/")[2].partition(".")[0]
            reach.update(code.spelling(self.files_like(family_of(path)), module))
        in_reach = reach & self._family_set(family_of(path))
        return words, sorted({each for word in words for each in code.spelling(in_reach, word)})

    def _resolved(self, symbol: Symbol, unread: Collection[str]) -> Iterator[Place]:
        program, is_member = self.code.program, "." in symbol.name
        words, paths = self.candidates(symbol)
        if not is_member:
            aliases, importers = self._aliases.of(symbol)
            kind = CERTAIN if symbol in self.too_popular else IMPORT
            yield from (Place(each.path, line, kind) for each, line in aliases.items() if line)
        for path in filter(unread.__contains__, paths):
            if is_member or path in importers:
                yield Place(path, 0, GUESSED if is_member else CERTAIN)
        uses = list(self.spelled(words, [path for path in paths if path not in unread]))
        if not is_member and self._is_only_imported(symbol):
            yield from self._through(symbol, uses)
            return
        found = users.sort_uses(program, [symbol], uses)[symbol]
        for kind, listed in zip((CERTAIN, THROUGH_BASE, GUESSED), found, strict=True):
            for path, reference in listed:
                yield Place(path, reference.line, IMPORT if reference.role == IMPORTS else kind)

    def _is_only_imported(self, symbol: Symbol) -> bool:
        declarations = self.code.program.model(symbol.path).named(symbol.name)
        return all(each.kind == ALIAS for each in declarations)

    def _through(self, symbol: Symbol, uses: list[users.Use]) -> Iterator[Place]:
        """The uses of a name that a file only passes on, which resolve to somewhere beyond it."""
        aliases, _ = self._aliases.of(symbol)
        for path, reference in uses:
            holder: str | None = path
            if reference.target[:1] == (MEMBER,):
                owner = resolve_use(self.code.program, path, reference).owner
                holder = owner.path if owner and owner.kind == MODULE else None
            if (holder, reference.name) in aliases and reference.role != IMPORTS:
                yield Place(path, reference.line, CERTAIN)

    def namesakes(self, member: Symbol, unread: Collection[str]) -> list[Place]:
        """Where a member of this name is used on any object. A duck may stand in for its class."""
        name = member.name.rpartition(".")[2]
        paths = [path for path in self.candidates(member)[1] if path not in unread]
        uses = self.spelled({name}, paths) if symbol_family(member.path) else ()
        return [Place(p, use.line, GUESSED) for p, use in uses if use.target[:1] == (MEMBER,)]

    def spelled(self, words: set[str], paths: Sequence[str]) -> Iterator[users.Use]:
        """The references in these files that spell one of the words."""
        # A whole model serves every later question, but takes longer to read for the first.
        focus = EVERYTHING if paths and self.is_small(paths[0]) else on_words(words)
        fresh = {path: focus for path in paths if (path, focus) not in self._references}
        for path, model in self.code.program.sources.models(fresh).items() if fresh else ():
            by_word = self._references[path, focus] = defaultdict(list)
            for reference in model.references:
                for word in (reference.name, *reference.keywords):
                    by_word[word].append(reference)
        for path in paths:
            for word in words:
                listed = self._references[path, focus].get(word, ())
                yield from (users.Use(path, reference) for reference in listed)


def _without_idle_imports(places: Iterable[Place]) -> list[Place]:
    """An import is worth naming only in a file that does no more with the name."""
    places = list(places)
    using = {place.path for place in places if place.kind != IMPORT}
    return [place for place in places if place.kind != IMPORT or place.path not in using]
