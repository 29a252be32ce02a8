"""The one place that imports tree-sitter, and only when something has to be parsed."""

from __future__ import annotations

import os
from functools import cache
from importlib.machinery import PathFinder
from importlib.util import find_spec, module_from_spec
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from tree_sitter import Language, Node, Parser, Query

# Some grammars read a run of comments or backslashes again at each step, which can take hours.
# Counting their reads sets a limit that, unlike a clock, is the same on every machine.
_SURELY_QUICK, _CHUNK, _MOST_READS = 128_000, 4096, 50_000


@cache
def _language(grammar: str) -> Language:
    from tree_sitter import Language

    # Importing the pack costs as much as two Python starts; one grammar of it costs nothing.
    pack = find_spec("tree_sitter_language_pack")
    assert pack and pack.origin
    spec = PathFinder.find_spec(grammar, [os.path.join(os.path.dirname(pack.origin), "bindings")])
    if spec is not None:
        return Language(module_from_spec(spec).language())
    import tree_sitter_language_pack

    name: Any = grammar
    return tree_sitter_language_pack.get_language(name)


@cache
def _parser(grammar: str) -> Parser:
    from tree_sitter import Parser

    return Parser(_language(grammar))


def parse(source: bytes, grammar: str) -> Node:
    parser = _parser(grammar)
    if len(source) <= _SURELY_QUICK:
        return parser.parse(source).root_node
    reads = 0

    def read(offset: int, _point: object) -> bytes:
        nonlocal reads
        reads += 1
        return source[offset : offset + _CHUNK] if reads <= _MOST_READS else b""

    metered = parser.parse(read)
    if reads > _MOST_READS:
        # The start holds the imports, and the stray byte marks the file as not cleanly parsed.
        return parser.parse(source[: 4 * _CHUNK] + b"\n\x01").root_node
    # This reuses every node, and gives a tree whose text is quick to get.
    return parser.parse(source, metered).root_node


@cache
def _query(grammar: str, file: str) -> Query:
    from tree_sitter import Query

    with open(os.path.join(os.path.dirname(__file__), file), encoding="utf-8") as stream:
        return Query(_language(grammar), stream.read())


def matches(root: Node, grammar: str, file: str) -> list[dict[str, list[Node]]]:
    """The captures of each match of a query file in this package."""
    from tree_sitter import QueryCursor

    return [captures for _, captures in QueryCursor(_query(grammar, file)).matches(root)]


def text_of(node: Node | None) -> str:
    text = None if node is None else node.text
    return text.decode("utf-8", "replace") if text else ""


def line_of(node: Node) -> int:
    return node.start_point[0] + 1


def end_line_of(node: Node) -> int:
    return node.end_point[0] + 1
