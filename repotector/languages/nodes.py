"""Questions about syntax nodes that read alike in every grammar."""

from __future__ import annotations

from collections.abc import Container, Iterator
from functools import lru_cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tree_sitter import Node

_DEEPEST = 500


def text_of(node: Node | None) -> str:
    text = None if node is None else node.text
    return text.decode("utf-8", "replace") if text else ""


def line_of(node: Node) -> int:
    return node.start_point[0] + 1


def end_line_of(node: Node) -> int:
    return node.end_point[0] + 1


def last_line_of(node: Node) -> int:
    """The number of the node's last line. A final line break does not count as a further line."""
    row, column = node.end_point
    return row + 1 if column else row


def field(node: Node | None, name: str) -> Node | None:
    return node.child_by_field_name(name) if node else None


def field_text(node: Node | None, name: str) -> str:
    return text_of(node.child_by_field_name(name)) if node else ""


def parts(node: Node | None) -> list[Node]:
    """The node's named children, without comments."""
    return [each for each in node.named_children if "comment" not in each.type] if node else []


def first_part(node: Node | None) -> Node | None:
    return next(iter(parts(node)), None)


def child_of_type(node: Node, kind: str) -> Node | None:
    for child in node.children:
        if child.type == kind:
            return child
    return None


def descendants(root: Node, kinds: Container[str]) -> Iterator[Node]:
    """The nodes of these kinds under `root`, in source order and down to a limited depth."""
    levels = [iter([root])]
    while levels:
        for node in levels[-1]:
            if node.type in kinds:
                yield node
            if node.named_child_count and len(levels) < _DEEPEST:
                levels.append(iter(node.named_children))
                break
        else:
            levels.pop()


def above(node: Node, kinds: Container[str]) -> Iterator[Node]:
    """The enclosing nodes of these kinds, innermost first."""
    for _ in range(_DEEPEST):
        if (parent := parent_of(node)) is None:
            return
        node = parent
        if node.type in kinds:
            yield node


@lru_cache(maxsize=2 * _DEEPEST)
def parent_of(node: Node) -> Node | None:
    """The node's parent.

    It is cached, because tree-sitter finds each by going down from the root.
    """
    return node.parent


def enclosing(node: Node, kinds: Container[str]) -> Node | None:
    return next(above(node, kinds), None)
