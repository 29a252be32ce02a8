"""Whether the code holds what a clause claims, and in which files."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cached_property
from posixpath import basename, dirname
from zlib import crc32

from repotector.atlas.blob_cache import Scan
from repotector.atlas.classify import CONFIG, GENERATED, SOURCE, TEST
from repotector.atlas.files import File
from repotector.atlas.ledger import Ledger
from repotector.base.errors import RepotectorError
from repotector.base.stems import singular
from repotector.base.text import encode_path, normalised, one_line
from repotector.dna.clause import PATHS, ROUTES, SYMBOLS, Claim, Clause, version
from repotector.intent.globs import Globs
from repotector.languages.extraction import PARSE_LIMIT
from repotector.languages.facts import LISTED
from repotector.languages.registry import CODE, LANGUAGES
from repotector.languages.surface.routing import ANY
from repotector.surface.entities import all_entities
from repotector.surface.route import Route, shape
from repotector.surface.routes import all_routes

_CODE = frozenset(language.name for language in LANGUAGES if language.role == CODE)
_SEARCHED_KINDS = (SOURCE, TEST, CONFIG, GENERATED)
_USUAL_BASE = r"^(/api)?(/v\d+)?(?=/|$)"

WordsFound = tuple[list[str], list[str]]
"""The wanted words that a file holds, and its definitions that end in one."""


def words_in(data: bytes | None, variant: str) -> list[int]:
    """A checksum of each word in a blob, which is smaller than the word and keeps no secret."""
    return list(map(crc32, set(re.findall(rb"[\w$\x80-\xff]+", normalised(data or b"")))))


class CodeLookup:
    """Looks claims up in one snapshot's code."""

    def __init__(self, ledger: Ledger, symbols: Iterable[str]) -> None:
        """Prepare to look up claims. Only the `symbols` given here can be asked for later."""
        self._ledger = ledger
        self.atlas = ledger.atlas
        self._words = frozenset(word for _, parts in map(_split_symbol, symbols) for word in parts)

    def checked(self, clause: Clause) -> Clause:
        """The clause, with the files that hold each of its claims."""
        found = {claim: files for claim in clause.claims if (files := self.files_of(claim))}
        return clause._replace(found=found)

    def files_of(self, claim: Claim) -> Sequence[str]:
        """The files that make a claim true. Empty if it is false."""
        kind, name = claim
        if kind == PATHS:
            return self._path(name)
        if kind == SYMBOLS:
            return self._symbol(name)
        if kind == ROUTES:
            routes = self._serving(name)
            return sorted({file for each in routes for file in (each.file, each.handler_file)})
        return self._tables.get(_table_key(name), ())

    def _path(self, given: str) -> list[str]:
        atlas = self.atlas
        path = given.replace("\\", "/").removeprefix("./").strip("/")
        if atlas.file(path) or atlas.children(path):
            return [path]
        if not re.search(r"[*?{]", path):
            return []
        try:
            matcher = Globs.of([path])
        except ValueError as error:
            raise RepotectorError(f"a clause claims a path that {one_line(str(error))}") from None
        home = dirname(re.split(r"[*?{\[]", path)[0])
        return [each for each in atlas.paths_under(home) if each in matcher]

    def _symbol(self, given: str) -> list[str]:
        """The files that define a symbol such as `total`, `Cart.total`, `shop.cart.total` or
        `shop/cart.py:total`."""
        home, parts = _split_symbol(given)
        return sorted(
            {
                path
                for path, name in self._definitions.get(parts[-1], ())
                if home in ("", path) and _fits(parts, path, name)
            }
        )

    def is_mentioned(self, word: str) -> bool:
        """Whether the word is anywhere in code, tests or settings."""
        return word in self._mentioned

    @cached_property
    def _mentioned(self) -> Collection[str]:
        return {word for words, _ in self._words_by_file.values() for word in words}

    @cached_property
    def _definitions(self) -> Mapping[str, list[tuple[str, str]]]:
        found = defaultdict(list)
        for path, (_, names) in self._words_by_file.items():
            for name in names:
                found[name.rpartition(".")[2]].append((path, name))
        return found

    @cached_property
    def _words_by_file(self) -> Mapping[str, WordsFound]:
        return self._ledger.by_file("words-found", self._find_words, (version(), self._words))

    def _find_words(self, files: list[File]) -> dict[str, WordsFound]:
        searched = {
            file.path: file
            for file in files
            if file.kind in _SEARCHED_KINDS and file.language not in ("", "json")
        }
        scan = Scan("words", words_in, version(), PARSE_LIMIT)
        wanted = {crc32(encode_path(word)): word for word in self._words}
        held = {
            path: {wanted[each] for each in wanted.keys() & checksums}
            for path, checksums in self.atlas.scan(scan, dict.fromkeys(searched, "")).items()
        }
        own = {path for path in held if held[path] and searched[path].kind != TEST}
        self.atlas.load_facts(own)
        return {
            path: (sorted(words), self._defined(searched[path], words) if path in own else [])
            for path, words in held.items()
            if words
        }

    def _defined(self, file: File, words: Collection[str]) -> list[str]:
        facts = self.atlas.facts(file.path)
        if facts is None or file.language not in _CODE:
            return []
        if facts.state == LISTED:
            # We cannot tell a definition from a use in this language, so we blame neither.
            return sorted(words)
        names = dict.fromkeys(each.name for each in facts.definitions)
        return [name for name in names if name.rpartition(".")[2] in words]

    @cached_property
    def routes(self) -> list[Route]:
        return all_routes(self._ledger)

    def _serving(self, promised: str) -> list[Route]:
        """The routes that keep a promise such as `GET /users/{id}`, or `/users` by any method."""
        method, _, path = promised.rpartition(" ")
        method = method.strip().upper() or ANY
        whole = shape(path)
        bare = _without_base(whole)
        fitting = [
            route
            for own, route in self._routes_by_last_segment.get(basename(bare), ())
            if (ANY in (method, route.method) or method == route.method)
            and (own in (whole, bare) or _without_base(own) == whole or _may_end(route, own, whole))
        ]
        return [route for route in fitting if shape(route.path) == whole] or fitting

    @cached_property
    def _routes_by_last_segment(self) -> Mapping[str, list[tuple[str, Route]]]:
        found = defaultdict(list)
        for route in self.routes:
            own = shape(route.path)
            found[basename(_without_base(own))].append((own, route))
        return found

    @cached_property
    def _tables(self) -> Mapping[str, list[str]]:
        found = defaultdict(list)
        for entity in all_entities(self._ledger):
            for name in {_table_key(entity.name), _table_key(entity.table)}:
                found[name].append(entity.path)
        return found


def _split_symbol(symbol: str) -> tuple[str, list[str]]:
    """The file that a symbol names, if any, and the parts of its dotted name."""
    name = symbol.removesuffix("()").replace("::", ".")
    # In `cart.ts#total` the mark follows a file, and in `Cart#total` a class.
    follows_file = "." in name.partition("#")[0]
    home, _, name = name.replace("#", ":" if follows_file else ".").rpartition(":")
    return home, name.split(".")


def _fits(parts: list[str], path: str, name: str) -> bool:
    """Whether a definition fits a dotted name.

    The part before its last name must be its class, an instance of that, or its module.
    """
    if len(parts) == 1:
        return True
    owners = [*re.split(r"[/.]", path), *name.split(".")[:-1]]
    return _table_key(parts[-2]) in map(_table_key, owners)


def _without_base(path: str) -> str:
    """The path without a leading `/api/v1`, which documents often leave to the server's address
    and code to a proxy."""
    return re.sub(_USUAL_BASE, "", path) or "/"


def _may_end(route: Route, own: str, promised: str) -> bool:
    return route.is_partial and promised.endswith(own)


def _table_key(name: str) -> str:
    """A key that is the same for a table and its class, such as `order_items` and `OrderItem`."""
    plain = name.rpartition(".")[2].lower().replace("_", "").replace("-", "")
    return singular(plain)
