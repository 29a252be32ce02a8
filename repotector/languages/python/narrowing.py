"""What the `if` around a piece of Python says of it: a value's class, or that it never runs."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from repotector.languages.model.expressions import UNKNOWN, Expression
from repotector.languages.nodes import field, parts, text_of
from repotector.languages.python.blocks import Block

if TYPE_CHECKING:
    from tree_sitter import Node

_BINDS_UNSEEN = re.compile(rb"globals\(\)|import \*|sys\.modules\[")
_FOR_CHECKERS = re.compile(r"(\w+\.)?TYPE_CHECKING")


def tested_class(attribute: Node, block: Block) -> Expression:
    """The type of `x` in an `x.name` that stands right under `if isinstance(x, Class)`."""
    name = block.text(field(attribute, "object"))
    holder = block.holder_of(name)
    if holder is None or len(holder.values[name]) != 1:
        return UNKNOWN
    for inner, outer in _steps_up(attribute):
        condition = field(outer, "condition")
        if condition is None or f"({name}," not in block.text(condition):
            continue
        arguments = parts(field(condition, "arguments"))
        is_test = block.text(field(condition, "function")) == "isinstance" and len(arguments) == 2
        is_under = inner == field(outer, "consequence")
        is_plain = is_test and is_under and block.text(arguments[0]) == name
        return block.annotation(arguments[1]) if is_plain else UNKNOWN
    return UNKNOWN


def names_for_checkers(node: Node, source: bytes) -> set[str]:
    """The names that the node's module imports under `if TYPE_CHECKING`."""
    if b"TYPE_CHECKING:" not in source or _BINDS_UNSEEN.search(source):
        return set()
    while node.parent is not None:
        node = node.parent
    names: set[str] = set()
    for statement in node.named_children:
        is_for_checkers = _FOR_CHECKERS.fullmatch(text_of(field(statement, "condition")))
        if is_for_checkers and field(statement, "alternative") is None:
            for each in parts(field(statement, "consequence")):
                items = each.children_by_field_name("name") if "import" in each.type else ()
                names.update(text_of(field(item, "alias") or item) for item in items)
    return names


def runs(node: Node, source: bytes) -> bool:
    """Whether code is outside annotations, in a statement that never asks if it is checked."""
    steps = [inner for inner, _ in _steps_up(node)]
    is_asking = source.find(b"TYPE_CHECKING", *steps[-1].byte_range) >= 0
    return not is_asking and all(each.type != "type" for each in steps)


def _steps_up(node: Node) -> Iterator[tuple[Node, Node]]:
    while (parent := node.parent) is not None:
        yield node, parent
        node = parent
