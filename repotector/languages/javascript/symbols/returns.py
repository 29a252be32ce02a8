"""What a function returns, where it does not say."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from repotector.languages.javascript.symbols import scopes
from repotector.languages.javascript.symbols.idioms import PASS_THROUGH, called_name, callee_of
from repotector.languages.javascript.symbols.scopes import Block
from repotector.languages.javascript.symbols.values import TRANSPARENT, Values
from repotector.languages.model.expressions import UNKNOWN
from repotector.languages.nodes import field, first_part, parts, text_of

if TYPE_CHECKING:
    from tree_sitter import Node


def returned_by(body: Node, block: Block, values: Values) -> list[tuple[Node, Block]]:
    """Each value that a body may return, with the scope that it stands in."""
    if body.type != "statement_block":
        return [(body, block)]
    found = _returns(body.named_children, values.body_scope(body, block), values)
    return [(it, scope) for it, scope in found if it.type not in ("null", "undefined")]


def _returns(statements: list[Node], outer: Block, values: Values) -> Iterator[tuple[Node, Block]]:
    for node in statements:
        if node.type == "return_statement" and (value := first_part(node)):
            yield value, outer
        elif node.type in scopes.HOLDS_STATEMENTS and b"return" in (node.text or b""):
            block, inner = Block(outer), scopes.statements_of(node)
            values.bind(inner, block)
            pattern = field(node, "left") or field(node, "parameter")
            block.values.update(
                (text_of(name), UNKNOWN) for name, _ in scopes.bound_by(pattern, scopes.unknown)
            )
            yield from _returns(inner, block, values)


def essence(value: Node) -> Node:
    """The value within parentheses, `as const`, `Object.freeze(…)`, `memo(…)` and the like."""
    inner = None
    if value.type in TRANSPARENT or (value.type == "as_expression" and len(parts(value)) == 1):
        inner = first_part(value)
    elif value.type == "call_expression" and not field(value, "type_arguments"):
        callee = callee_of(value)
        is_known = text_of(field(callee, "object")) in ("", "React", "Object")
        if is_known and called_name(callee) in PASS_THROUGH:
            inner = first_part(field(value, "arguments"))
    return essence(inner) if inner else value
