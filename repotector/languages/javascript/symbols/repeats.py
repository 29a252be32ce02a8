"""The names that a scope, a class, a literal or an element defines twice."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from repotector.languages.javascript.nodes import name_of
from repotector.languages.javascript.symbols import scopes
from repotector.languages.javascript.symbols.scopes import key_of, keywords_of, member_key
from repotector.languages.model.values import ALWAYS, IF_MERGED, ONLY_IF_MERGED
from repotector.languages.nodes import child_of_type, field, first_part, parts, text_of

if TYPE_CHECKING:
    from tree_sitter import Node

Repeat = tuple["Node", str]
"""The second name, and when it counts."""

_FORMS = {
    **dict.fromkeys(scopes.FUNCTION_STATEMENTS, "function"),
    **dict.fromkeys(scopes.CLASSES, "class"),
    "lexical_declaration": "let",
    "variable_declaration": "var",
    "type_alias_declaration": "type",
    "interface_declaration": "interface",
    "enum_declaration": "enum",
}
# Two declarations of one name merge, or do not meet, in these forms.
_COMPATIBLE = [
    *({"interface", other} for other in ("interface", "class", "let", "var", "function")),
    *({"type", other} for other in ("let", "var", "function")),
    *({"var", other} for other in ("var", "function")),
    {"enum"},
    {"class", "function"},  # which `declare` allows
]
_OVERLOADS = ("method_signature", "abstract_method_signature", "index_signature")


def in_statements(statements: list[Node], *, is_typed: bool) -> Iterator[Repeat]:
    seen: dict[tuple[str, bool], set[str]] = {}
    for statement in statements:
        for name, form in _defined(statement):
            earlier = seen.setdefault((name_of(name), form == "export"), set())
            if counts := next(filter(None, (_clash(it, form, is_typed) for it in earlier)), ""):
                yield name, counts
            earlier.add(form)


def _clash(first: str, second: str, is_typed: bool) -> str:
    forms = {first, second}
    if forms in _COMPATIBLE:
        return ""
    if "assignment" in forms:
        return ONLY_IF_MERGED if len(forms) == 1 else ""
    if "import" in forms and len(forms) > 1 and is_typed:
        return ONLY_IF_MERGED  # One of the two may be a type, and the other a value.
    return IF_MERGED if forms == {"function"} and not is_typed else ALWAYS


def _defined(statement: Node) -> Iterator[tuple[Node, str]]:
    node = scopes.bare(statement)
    if node.type == "import_statement":
        yield from ((alias, "import") for alias, _ in scopes.imported_by(node))
    elif node.type == "export_statement":
        for each in parts(child_of_type(node, "export_clause")):
            yield field(each, "alias") or each.named_children[0], "export"
    elif node.type == "expression_statement":
        left = field(first_part(node), "left")
        key, is_plain = field(left, "property"), child_of_type(first_part(node) or node, "=")
        if key and is_plain and text_of(field(left, "object")) in ("exports", "module.exports"):
            yield key, "assignment"
    elif form := _FORMS.get(node.type):
        if name := field(node, "name"):
            yield name, form
        for each in scopes.declarators(node):
            yield from (
                (it, form) for it, _ in scopes.bound_by(field(each, "name"), scopes.unknown)
            )
    is_value = node.type not in ("interface_declaration", "function_signature")
    is_export = statement.type == "export_statement"
    if is_export and is_value and (default := child_of_type(statement, "default")):
        yield default, "export"


def in_members(members: list[Node], *, is_typed: bool) -> Iterator[Repeat]:
    """Overloads, a getter with its setter and a static namesake are no repeats."""
    seen: dict[str, list[Node]] = {}
    for member in members:
        key = member.named_children[0] if member.type == "jsx_attribute" else member_key(member)
        if key and key_of(key) and member.type not in _OVERLOADS:
            earlier = seen.setdefault(key_of(key), [])
            if any(_collide(each, member) for each in earlier[:4]):
                yield key, ALWAYS if is_typed else IF_MERGED
            earlier.append(member)


def _collide(first: Node, second: Node) -> bool:
    one, other = keywords_of(first), keywords_of(second)
    return "static" not in one ^ other and not {"get", "set"} <= one ^ other
