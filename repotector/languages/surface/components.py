"""React components: functions and classes with a capital letter that hold JSX."""

from __future__ import annotations

from typing import TYPE_CHECKING

from repotector.base.text import normalised
from repotector.languages.javascript.nodes import FUNCTIONS, VARIABLES, unwrapped
from repotector.languages.nodes import descendants, end_line_of, field, line_of, parts, text_of
from repotector.languages.parsing import parse_file

if TYPE_CHECKING:
    from tree_sitter import Node

_JSX = ("jsx_element", "jsx_self_closing_element")
_CLASSES = ("class_declaration", "class")


def components_in(data: bytes | None, extension: str) -> list[tuple[str, int, int]]:
    """The name, first line and last line of each component. A default export may have no name."""
    source = normalised(data or b"")
    if b"/>" not in source and b"</" not in source:
        return []
    found = []
    for statement in parts(parse_file(source, extension)):
        inner = field(statement, "declaration") or field(statement, "value") or statement
        is_variable = inner.type in VARIABLES
        for node in parts(inner) if is_variable else [inner]:
            body = _renderer(field(node, "value") or node)
            name = text_of(field(node, "name") or field(body, "name"))
            is_named = name[:1].isupper() or (not name and statement.type == "export_statement")
            if body and is_named and any(descendants(body, _JSX)):
                found.append((name, line_of(node), end_line_of(node)))
    return found


def _renderer(value: Node) -> Node | None:
    """The function or class itself, inside any `memo(forwardRef(…))`."""
    value = unwrapped(value)
    while given := parts(field(value, "arguments")):
        value = unwrapped(next((each for each in given if each.type in FUNCTIONS), given[0]))
    return value if value.type in FUNCTIONS or value.type in _CLASSES else None
