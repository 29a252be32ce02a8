"""What one question has read of the code, so that nothing is read twice."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from typing import NamedTuple

from repotector.atlas.atlas import Atlas
from repotector.atlas.blob_cache import Scan
from repotector.base.text import decode, encode_path
from repotector.git.snapshot import read_blob
from repotector.languages.extraction import PARSE_LIMIT
from repotector.languages.facts import PARSED, PARTIAL, Definition
from repotector.languages.mentions import (
    READ_ON_DEMAND,
    Mentions,
    mentions_in,
    normalised,
    words_in,
)
from repotector.languages.registry import extension_of, language_of

_WORDS = Scan("words", words_in, limit=PARSE_LIMIT)
_MENTIONS = Scan("mentions", mentions_in, limit=PARSE_LIMIT)
_NOTHING = Mentions.of({})


class Symbol(NamedTuple):
    path: str
    name: str
    """Dotted inside a class or the like."""


def family_of(path: str) -> str:
    """The module of the file's language. Empty if we follow no names in it."""
    language = language_of(path)
    return language.module if language else ""


class Code:
    def __init__(self, atlas: Atlas) -> None:
        self.atlas = atlas
        self._words: dict[str, bytes] = {}
        self._mentions: dict[str, Mentions] = {}

    def spelling(self, paths: Collection[str], word: str) -> list[str]:
        """Those of `paths` that hold this word anywhere."""
        words, wanted = self._words, b" %s " % encode_path(word)
        if unread := [path for path in paths if path not in words]:
            words.update(dict.fromkeys(unread, b""))
            words.update(self.atlas.scan(_WORDS, dict.fromkeys(unread, "")))
        return [path for path in paths if wanted in words[path]]

    def load(self, paths: Iterable[str]) -> None:
        """Ask for many at once, so that they are parsed on all cores."""
        unread = [path for path in paths if path not in self._mentions]
        if not unread:
            return
        self._mentions.update(dict.fromkeys(unread, _NOTHING))
        parsed = [file.path for file in self.atlas.files(unread) if file.state in (PARSED, PARTIAL)]
        lazy = {path: extension_of(path) for path in parsed if family_of(path) in READ_ON_DEMAND}
        for path, table in self.atlas.scan(_MENTIONS, lazy).items():
            self._mentions[path] = Mentions(table)
        others = [path for path in parsed if path not in lazy]
        self.atlas.load_facts(others)
        for path in others:
            if facts := self.atlas.facts(path):
                self._mentions[path] = Mentions.of(facts.extra.get("uses", {}))

    def mentions(self, path: str) -> Mentions:
        self.load([path])
        return self._mentions[path]

    def definitions(self, path: str) -> tuple[Definition, ...]:
        facts = self.atlas.facts(path)
        return facts.definitions if facts else ()

    def defines(self, path: str, name: str) -> bool:
        return any(each.name == name for each in self.definitions(path))

    def modules(self, path: str) -> set[str]:
        """The names by which a file holds whole modules, its own repository's or not."""
        facts = self.atlas.facts(path)
        written = {found.binds for found in facts.imports} if facts else set()
        return written.union(link.binds for link in self.atlas.resolution(path).links)

    def around(self, path: str, line: int) -> list[Definition]:
        """The innermost definitions that hold a line. One statement may make several."""
        holders = [each for each in self.definitions(path) if each.line <= line <= each.end_line]
        depth = max((each.name.count(".") for each in holders), default=0)
        return [each for each in holders if each.name.count(".") == depth]

    def lines(self, path: str) -> list[str]:
        """Those of a parsed file, numbered as its facts number them, from 0."""
        file = self.atlas.file(path)
        if file is None or file.state not in (PARSED, PARTIAL):
            return []
        source = read_blob(self.atlas.repo, self.atlas.snapshot, file.oid)
        return decode(normalised(source)).split("\n")
