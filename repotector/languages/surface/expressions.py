"""The names, lists and texts that expressions spell, in Python, JavaScript, Go and Java."""

from __future__ import annotations

from typing import TYPE_CHECKING

from repotector.languages.nodes import field_text, parts, text_of

if TYPE_CHECKING:
    from tree_sitter import Node

HOLE = "\0"
"""The character that stands on both sides of a name in a template, where its value belongs."""

STRINGS = frozenset(
    "string template_string string_literal interpreted_string_literal raw_string_literal".split()
)
NAMES = ("identifier", "attribute", "member_expression", "selector_expression", "field_access")
_SUMS = ("binary_operator", "binary_expression")
_LISTS = ("list", "tuple", "set", "array", "element_value_array_initializer")
_MOST_PARTS = 50


def items(node: Node | None) -> list[Node]:
    """The members of a list, or one value as a list of one."""
    if node is None:
        return []
    return parts(node) if node.type in _LISTS else [node]


def dotted(node: Node | None) -> str:
    """The expression as `a.b.c`, or an empty string if it is more than names and dots."""
    text = "".join(text_of(node).split()) if node and node.type in NAMES else ""
    return text if all(part.replace("$", "_").isidentifier() for part in text.split(".")) else ""


def last_name(node: Node | None) -> str:
    """The last name in an expression: `c` for `a.b().c`."""
    if node and node.type in NAMES and node.named_child_count:
        node = node.named_children[-1]
    return text_of(node).rpartition(".")[2].strip()


def template(node: Node | None, depth: int = 0) -> str:
    """The text that an expression gives, with a hole for each part that is not written out."""
    if node is None:
        return ""
    if depth < _MOST_PARTS:
        if node.type in STRINGS:
            return "".join(_piece(each, depth) for each in node.named_children)
        is_sum = node.type in _SUMS and field_text(node, "operator") == "+"
        if is_sum or node.type in ("concatenated_string", "parenthesized_expression"):
            return "".join(template(each, depth + 1) for each in parts(node))
    return f"{HOLE}{dotted(node)}{HOLE}"


def _piece(node: Node, depth: int) -> str:
    if node.type in ("interpolation", "template_substitution"):
        return "".join(template(each, depth + 1) for each in parts(node)[:1])
    if node.type in ("string_start", "string_end"):
        return ""
    text = text_of(node).replace(HOLE, "")
    has_braces = any(each.type == "escape_interpolation" for each in node.children)
    return text.replace("{{", "{").replace("}}", "}") if has_braces else text


def literal(node: Node | None) -> str:
    text = template(node)
    return "" if HOLE in text else text
