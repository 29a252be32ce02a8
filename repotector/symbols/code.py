"""What one question has read of the code, so that nothing is read twice."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from functools import cache, cached_property
from struct import iter_unpack

from repotector.atlas.atlas import Atlas
from repotector.atlas.blob_cache import Scan
from repotector.base.text import decode, normalised
from repotector.git.repository import TooLargeError
from repotector.languages.extraction import PARSE_LIMIT
from repotector.languages.facts import Definition
from repotector.languages.model.declarations import CLASS, FUNCTION
from repotector.languages.model.values import Symbol, Value
from repotector.languages.registry import LANGUAGES, symbol_family
from repotector.languages.words import word_checksum, words_in
from repotector.symbols.program import Program

FIELD = "field"

_WORDS = Scan("words", words_in, limit=PARSE_LIMIT)
# An index of words costs about as much to build as this many searches of all files without one.
_SEARCHES_BEFORE_INDEX, _MOST_INDEXED = 100, 4000


def extensions_of(families: Collection[str] | None = None) -> list[str]:
    """Those of these families, or of all."""
    chosen = (e for e in LANGUAGES if e.module and (families is None or e.module in families))
    return [extension for language in chosen for extension in language.extensions.split()]


def holders_among(named: Mapping[str, list[Definition]]) -> dict[int, tuple[str, ...]]:
    """The innermost definitions around each line. Several may start on one."""
    holders: dict[int, tuple[str, ...]] = {}
    starting: dict[int, tuple[str, ...]] = {}
    for name, overloads in named.items():
        for each in overloads:
            starting[each.line] = (*starting.get(each.line, ()), name)
            peers = (name,) if "." in name else starting[each.line]
            holders |= dict.fromkeys(range(each.line, each.end_line + 1), peers)
    return holders | starting


class _FindingProgram(Program):
    """For who uses what, where it makes no difference whether a member is missing or unknown.

    Telling those apart takes a class's subtypes, which are the slowest thing to search for.
    """

    def subtypes(self, value: Value) -> list[Value] | None:
        return None


class Code:
    def __init__(self, atlas: Atlas) -> None:
        self.atlas = atlas
        self._words: dict[str, bytes] = {}
        self._files_searched = 0
        self._indexed: set[str] = set()
        self._index: defaultdict[bytes, set[str]] = defaultdict(set)
        self.definitions = cache(self._read_definitions)
        self.with_fields = cache(self._add_fields)
        self.holders = cache(lambda path: holders_among(self.definitions(path)))
        self.text = cache(self._read_text)
        self.lines = cache(lambda path: self.text(path).split("\n"))

    @cached_property
    def program(self) -> Program:
        return _FindingProgram(self.atlas)

    def read_words(self, paths: Iterable[str]) -> None:
        if unread := [path for path in paths if path not in self._words]:
            self._words |= dict.fromkeys(unread, b"")
            self._words |= self.atlas.scan(_WORDS, dict.fromkeys(unread, ""))

    def spelling(self, paths: Collection[str], word: str) -> list[str]:
        """Those of `paths` that hold this word anywhere."""
        if not self._words.keys() >= set(paths):
            self.read_words(paths)
        wanted = word_checksum(word)
        self._files_searched += len(paths)
        is_early = self._files_searched < _SEARCHES_BEFORE_INDEX * len(self._words)
        if is_early or len(self._words) > _MOST_INDEXED:
            return [path for path in paths if wanted in self._words[path]]
        for path in (
            self._words.keys() - self._indexed if len(self._indexed) < len(self._words) else ()
        ):
            self._indexed.add(path)
            for (each,) in iter_unpack(f"{len(wanted)}s", self._words[path]):
                self._index[each].add(path)
        return list(filter(self._index.get(wanted, set()).__contains__, paths))

    def chains(self, path: str) -> Mapping[str, tuple[int, ...]]:
        """The lines of each dotted name that a file uses, in a language with no symbol model.

        `tax.rate` starts with a name, and `.total` is a member of anything else.
        """
        facts = self.atlas.facts(path)
        return facts.extra.get("uses", {}) if facts else {}

    def _read_definitions(self, path: str) -> dict[str, list[Definition]]:
        """By name, which overloads share, and each class before its members."""
        facts = self.atlas.facts(path)
        named: dict[str, list[Definition]] = {}
        for each in sorted(
            facts.definitions if facts else (), key=lambda each: each.name.count(".")
        ):
            named.setdefault(each.name, []).append(each)
        return named

    def _add_fields(self, path: str) -> dict[str, list[Definition]]:
        """The definitions, with the members that only the symbol model knows: fields, and those of
        object literals. This parses the file."""
        named = dict(self.definitions(path))
        for each in self.program.model(path).declarations if symbol_family(path) else ():
            if each.owner in named and each.name not in named:
                kind = {CLASS: "class", FUNCTION: "method"}.get(each.kind, FIELD)
                named[each.name] = [Definition(each.name, kind, each.line, each.end_line)]
        return named

    def defines(self, path: str, name: str) -> bool:
        return name in self.definitions(path)

    def has_member(self, path: str, name: str) -> bool:
        return any(each.endswith(f".{name}") for each in self.definitions(path))

    def kind(self, symbol: Symbol) -> str:
        overloads = self.definitions(symbol.path).get(symbol.name)
        overloads = overloads or self.with_fields(symbol.path).get(symbol.name)
        return overloads[0].kind if overloads else ""

    def decorators(self, symbol: Symbol) -> str:
        """As they are written."""
        overloads, lines = self.definitions(symbol.path).get(symbol.name), self.lines(symbol.path)
        if not overloads or not lines[overloads[0].line - 1].lstrip().startswith("@"):
            return ""
        text = "\n".join(lines[overloads[0].line - 1 : overloads[0].end_line])
        return re.split(r"(?m)^\s*(?:async def|def|class|export)\b", text)[0]

    def modules(self, path: str) -> set[str]:
        """The names by which a file holds whole modules, its own repository's or not."""
        facts = self.atlas.facts(path)
        written = {found.binds for found in facts.imports} if facts else set()
        return written.union(link.binds for link in self.atlas.resolution(path).links)

    def _read_text(self, path: str) -> str:
        """As a parser is given it. Empty for a file that is absent, a link, or too large."""
        file = self.atlas.file(path)
        if file is None or not file.is_regular:
            return ""
        try:
            data = self.atlas.blobs.read(self.atlas.snapshot, file.oid, PARSE_LIMIT, path)
        except TooLargeError:
            return ""
        return decode(normalised(data))
