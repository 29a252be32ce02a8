"""The kinds of JavaScript's syntax nodes, and small questions about them."""

from __future__ import annotations

from typing import TYPE_CHECKING

from repotector.languages.nodes import text_of

if TYPE_CHECKING:
    from tree_sitter import Node

FUNCTIONS = frozenset(
    """function_declaration generator_function_declaration function_signature function_expression
    generator_function arrow_function method_definition method_signature
    abstract_method_signature""".split()
)
VARIABLES = ("lexical_declaration", "variable_declaration")
WRAPPERS = frozenset(
    "await_expression parenthesized_expression as_expression satisfies_expression".split()
)


def name_of(node: Node | None) -> str:
    """An identifier, or a string without its quotes."""
    text = text_of(node)
    return text[1:-1] if text[:1] in ("'", '"') else text


def unwrapped(node: Node) -> Node:
    while node.type in WRAPPERS and node.named_child_count:
        node = node.named_children[0]
    return node


def is_load(value: Node) -> bool:
    """Whether a value is `require("x")`, `await import("x")` or one member of either."""
    value = unwrapped(value)
    if value.type == "member_expression":
        value = unwrapped(value.children[0])
    return is_load_call(value)


def is_load_call(node: Node) -> bool:
    if node.type != "call_expression":
        return False
    callee = node.children[0]
    return callee.type == "import" or (not callee.child_count and callee.text == b"require")
