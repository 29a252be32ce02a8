"""Opens the macros that only wrap items, such as `cfg_if!`, so that the items can be read."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from repotector.languages.nodes import line_of, text_of
from repotector.languages.parsing import parse
from repotector.languages.uses import Use

if TYPE_CHECKING:
    from tree_sitter import Node

_WRAPPER = rb"(?m)^[ \t]*[\w:]+![ \t]*\{"
_ITEM = rb"\b(?:mod|use|fn|struct|enum|trait|impl|type|const|macro_rules)\b"
_DEEPEST = 4


def unwrapped(source: bytes) -> tuple[bytes, list[Use]]:
    """`source` with those macros' own tokens blanked, so that items keep their places; and them."""
    wrappers = []
    for _ in range(_DEEPEST):
        if not re.search(_WRAPPER, source):
            break
        text = bytearray(source)
        for call in item_macros(parse(source, "rust")):
            if not (contents := _contents(call, source)):
                continue
            name = text_of(call.children[0]).replace("::", ".")
            wrappers.append(Use(name, line_of(call), call.start_byte, False))
            edges = [call.start_byte, *contents, call.end_byte]
            for start, end in zip(edges[::2], edges[1::2], strict=True):
                text[start:end] = re.sub(rb"[^\n]", b" ", source[start:end])
        if text == source:
            break
        source = bytes(text)
    return source, wrappers


def item_macros(module: Node) -> Iterator[Node]:
    """The macro calls that stand where an item could, in a module and in those inside it."""
    modules = [module]
    for current in modules:
        for node in current.named_children:
            if node.type == "macro_invocation":
                yield node
            elif node.type == "expression_statement":
                yield from (each for each in node.children if each.type == "macro_invocation")
            elif node.type == "mod_item":
                modules += filter(None, [node.child_by_field_name("body")])


def _contents(call: Node, source: bytes) -> list[int]:
    """Where each run of items in a call starts and ends. Empty if it holds anything else."""
    blocks = [call.children[-1]]
    if blocks[0].type != "token_tree" or source[blocks[0].start_byte] != ord("{"):
        return []
    if (call.children[0].text or b"").endswith(b"cfg_if"):
        blocks = [each for each in blocks[0].children[1:] if source[each.start_byte] == ord("{")]
    edges: list[int] = []
    for block in blocks:
        inside = source[block.start_byte + 1 : block.end_byte - 1]
        if not re.search(_ITEM, inside) or parse(inside, "rust").has_error:
            return []
        edges += (block.start_byte + 1, block.end_byte - 1)
    return edges
