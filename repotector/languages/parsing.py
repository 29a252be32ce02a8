"""The one place that imports tree-sitter, and only when something has to be parsed."""

from __future__ import annotations

import os
from functools import cache
from importlib.machinery import PathFinder
from importlib.util import find_spec, module_from_spec
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from tree_sitter import Language, Node, Parser, Query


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
    return _parser(grammar).parse(source).root_node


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
