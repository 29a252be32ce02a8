"""The classes that plain JavaScript makes of a function and assignments to its `prototype`."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from repotector.languages.nodes import field, first_part, text_of

if TYPE_CHECKING:
    from tree_sitter import Node

_MEMBER = re.compile(r"([A-Z][\w$]*)\.prototype\.([\w$]+)")
_INHERITS = re.compile(rb"inherits\(|setPrototypeOf|__proto__|\.prototype\b(?!\.)")


def methods_in(body: Node) -> dict[str, list[tuple[str, Node]]]:
    """Each such function's members, with their assignments. None, where others may be inherited."""
    source = body.text or b""
    if b".prototype." not in source or _INHERITS.search(source):
        return {}
    statements = body.named_children
    functions = {
        text_of(field(it, "name")) for it in statements if it.type == "function_declaration"
    }
    methods: dict[str, list[tuple[str, Node]]] = {}
    for each in filter(None, map(first_part, statements)):
        is_assignment = each.type == "assignment_expression"
        member = _MEMBER.fullmatch(text_of(field(each, "left"))) if is_assignment else None
        if member and member[1] in functions:
            methods.setdefault(member[1], []).append((member[2], each))
    return methods
