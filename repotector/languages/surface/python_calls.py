"""Python calls, and the scope that a variable lives in."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from repotector.languages.nodes import above, descendants, enclosing, field, field_text, parts
from repotector.languages.surface.expressions import dotted, last_name

if TYPE_CHECKING:
    from tree_sitter import Node


class Call(NamedTuple):
    node: Node
    name: str
    receiver: Node | None
    positional: list[Node]
    keywords: dict[str, Node | None]

    def argument(self, position: int, *keywords: str) -> Node | None:
        if position < len(self.positional):
            return self.positional[position]
        return next((self.keywords[each] for each in keywords if each in self.keywords), None)

    @property
    def decorated(self) -> Node | None:
        parent = self.node.parent
        return field(parent.parent, "definition") if parent and parent.type == "decorator" else None


def call_at(node: Node | None) -> Call | None:
    if node is None or node.type != "call":
        return None
    function, arguments = field(node, "function"), parts(field(node, "arguments"))
    named = [each for each in arguments if each.type == "keyword_argument"]
    return Call(
        node,
        last_name(function),
        field(function, "object"),
        [each for each in arguments if each.type != "keyword_argument"],
        {field_text(each, "name"): field(each, "value") for each in named},
    )


def qualified(definition: Node) -> str:
    """A definition's name as the atlas has it: `Cart.total`."""
    chain = (definition, *above(definition, ("class_definition",)))
    return ".".join(field_text(each, "name") for each in reversed(chain))


class Scopes:
    def __init__(self, root: Node) -> None:
        self._locals = {
            (function.id, field_text(assignment, "left"))
            for assignment in descendants(root, ("assignment",))
            if (function := enclosing(assignment, ("function_definition",)))
        }

    def name(self, node: Node | None) -> str:
        """The router that an expression means. A call stands for what its function returns."""
        node = field(node, "function") or node
        name = dotted(node)
        for function in above(node, ("function_definition",)) if node else ():
            if (function.id, name.partition(".")[0]) in self._locals:
                return f"{qualified(function)}:{name}"
        return name
