"""Opens the macros that only wrap items, such as `cfg_if!`, so that the items can be read."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from repotector.languages.nodes import field_text, line_of, text_of
from repotector.languages.parsing import parse
from repotector.languages.uses import Use

if TYPE_CHECKING:
    from tree_sitter import Node

_WRAPPER = rb"(?m)^[ \t]*[\w:]+![ \t]*\{"
_ITEM = rb"\b(?:mod|use|fn|struct|enum|trait|impl|type|const|macro_rules)\b"
_PUBLIC_ITEM = r"\bpub (struct|enum|trait|type) ([A-Z]\w*)"
_DEEPEST = 4


def unwrapped(source: bytes) -> tuple[bytes, dict[Use, range]]:
    """`source` with those macros' own tokens blanked, so that items keep their places.

    The second value has each call that was opened, with the bytes that it covers.
    """
    wrappers = {}
    for _ in range(_DEEPEST):
        if not re.search(_WRAPPER, source):
            break
        text = bytearray(source)
        for call in item_macros(parse(source, "rust")):
            if not (contents := _contents(call, source)):
                continue
            name = text_of(call.children[0]).replace("::", ".")
            wrappers[Use(name, line_of(call), call.start_byte, False)] = range(*call.byte_range)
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


def items_declared_by(call: Node) -> list[tuple[str, str]]:
    """The kind and name of each public item that a call spells, as in `flags!(pub struct A)`."""
    return re.findall(_PUBLIC_ITEM, re.sub(r"//.*", "", text_of(call)))


def fixed_expansions(module: Node) -> Iterator[tuple[str, bytes]]:
    """The name and body of each macro that takes no arguments and declares modules."""
    for node in module.named_children:
        rules = [each for each in node.named_children if each.type == "macro_rule"]
        if node.type == "macro_definition" and len(rules) == 1:
            pattern, body = (field_text(rules[0], side)[1:-1] for side in ("left", "right"))
            if not pattern.strip() and re.search(r"\bmod \w+;", body):
                yield field_text(node, "name"), body.replace("$crate", "crate").encode()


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
