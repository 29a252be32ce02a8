"""The one place that imports tree-sitter, and only when something has to be parsed."""

from __future__ import annotations

import os
import re
from functools import cache
from importlib.machinery import PathFinder
from importlib.util import find_spec, module_from_spec
from time import thread_time
from typing import TYPE_CHECKING, Any

from repotector.languages.registry import language_for_extension

if TYPE_CHECKING:
    from tree_sitter import Language, Node, Parser, Query

_SURELY_QUICK = 8000
_CHUNK, _MOST_READS = 1024, 100_000
_MOST_SECONDS, _MORE_SECONDS_A_BYTE = 5, 0.00001
# This stalls in one step at the end of the file, which no meter can break off.
_ENDLESS_TYPE_ARGUMENTS = rb"<\w++>(?:\s*+<\w++>){500}"
# The text of a node in a metered tree is put together chunk by chunk, which is slow for long ones.
_LONGEST_METERED_TEXT = 250_000


@cache
def _language(grammar: str) -> Language:
    from tree_sitter import Language

    # Importing the pack costs as much as two Python starts; one grammar of it costs nothing.
    pack = find_spec("tree_sitter_language_pack")
    assert pack and pack.origin
    # Loading enters it among the modules, where a bare `json` or `yaml` would replace another.
    folder = os.path.join(os.path.dirname(pack.origin), "bindings")
    spec = PathFinder.find_spec(f"{pack.name}.bindings.{grammar}", [folder])
    if spec is not None:
        return Language(module_from_spec(spec).language())
    import tree_sitter_language_pack

    name: Any = grammar
    return tree_sitter_language_pack.get_language(name)


@cache
def _parser(grammar: str) -> Parser:
    from tree_sitter import Parser

    return Parser(_language(grammar))


def parse(source: bytes, grammar: str, written: bytes = b"") -> Node:
    """The root of a syntax tree. Of a source that stalls its grammar, only the start is parsed.

    If the source is a respelling of `written`, the nodes have the text that was written.
    """
    parser = _parser(grammar)
    if len(source) <= _SURELY_QUICK and not written:
        return parser.parse(source).root_node
    if grammar in ("typescript", "tsx") and re.search(_ENDLESS_TYPE_ARGUMENTS, source):
        return _start_only(parser, source)
    meter = _Meter(source)
    tree = parser.parse(meter.read)
    if meter.stop(written or source):
        return _start_only(parser, source)
    is_long = len(source) > _LONGEST_METERED_TEXT and not written
    return (parser.parse(source, tree) if is_long else tree).root_node


def _start_only(parser: Parser, source: bytes) -> Node:
    """The tree of the source's start, which holds its imports.

    A stray byte is added, so that the file counts as not cleanly parsed.
    """
    return parser.parse(source[:_SURELY_QUICK] + b"\n\x01").root_node


def is_cut_short(root: Node, source: bytes) -> bool:
    """Whether `parse` gave up, and read only the start of the source."""
    ends_early = root.end_byte <= _SURELY_QUICK + 2 < len(source)
    return ends_early and bool(source[root.end_byte :].strip())


def parse_file(source: bytes, extension: str) -> Node:
    language = language_for_extension(extension)
    return parse(source, language.grammar or language.name)


class _Meter:
    """Hands a source to the parser in chunks, and ends it early once that has cost too much.

    Some grammars read a run of comments or backslashes again at each step, which can take hours.
    Counting reads sets a limit that is the same on every machine. The clock is for the few stalls
    that read nothing twice, and allows dozens of times what real code takes.
    """

    def __init__(self, source: bytes) -> None:
        self._source = source
        self._reads = 0
        self._deadline = thread_time() + _MOST_SECONDS + _MORE_SECONDS_A_BYTE * len(source)
        self._is_running, self._is_spent = True, False

    def read(self, offset: int, _point: object) -> bytes:
        if self._is_running:
            self._reads += 1
            if self._reads % 4 == 0 and not self._is_spent:
                self._is_spent = self._reads > _MOST_READS or thread_time() > self._deadline
            if self._is_spent:
                return b""
        return self._source[offset : offset + _CHUNK]

    def stop(self, text: bytes) -> bool:
        """Stop metering, and say whether the source was cut short.

        Later reads only serve the nodes, which get this text.
        """
        self._is_running, self._source = False, text
        return self._is_spent


@cache
def _query(grammar: str, file: str) -> Query:
    from tree_sitter import Query

    with open(os.path.join(os.path.dirname(__file__), file), encoding="utf-8") as stream:
        return Query(_language(grammar), stream.read())


def matches(root: Node, grammar: str, file: str) -> list[dict[str, list[Node]]]:
    """The captures of each match of a query file in this package."""
    from tree_sitter import QueryCursor

    return [captures for _, captures in QueryCursor(_query(grammar, file)).matches(root)]
