"""The definitions that a declaration makes. No value gets into a signature: it may be a secret."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, NamedTuple

from repotector.languages import prose
from repotector.languages.facts import Definition
from repotector.languages.javascript.comments import documented, purpose_of
from repotector.languages.javascript.nodes import FUNCTIONS, VARIABLES, is_load, name_of, unwrapped
from repotector.languages.nodes import child_of_type, end_line_of, field_text, text_of

if TYPE_CHECKING:
    from tree_sitter import Node

_KINDS = {
    **dict.fromkeys(FUNCTIONS, "function"),
    **dict.fromkeys(("class", "class_declaration", "abstract_class_declaration"), "class"),
    **dict.fromkeys(("module", "internal_module"), "namespace"),
    "interface_declaration": "interface",
    "type_alias_declaration": "type",
    "enum_declaration": "enum",
}
_FIELDS = ("field_definition", "public_field_definition")
_PREFIXES = ("ambient_declaration", "export_statement", "expression_statement")
_MAY_HOLD_VALUE = re.compile(rb"=(?!>)|@|/|extends")
_DEEPEST_MEMBER = 8


class Declared(NamedTuple):
    name: str
    kind: str
    signature: str
    body: Node | None = None
    """The node that holds its members, if it is a class or a namespace."""


def record(
    into: list[Definition], declared: list[Declared], line: int, end: int, comments: list[Node]
) -> None:
    """Add to `into` the definitions that one statement declares, and their members."""
    purpose = purpose_of(comments) if declared and comments else ""
    for name, kind, signature, body in declared:
        if into and into[-1][:2] == (name, kind):  # Overloads, or a getter and its setter.
            into[-1] = into[-1]._replace(end_line=end, purpose=into[-1].purpose or purpose)
        else:
            into.append(Definition(name, kind, line, end, signature, purpose))
        if body is None or name.count(".") >= _DEEPEST_MEMBER:
            continue
        for node, start, above in documented(body):
            members = [_member(name, kind, each) for each in declared_by(node)]
            record(into, members, start, end_line_of(node), above)


def _member(owner: str, owner_kind: str, member: Declared) -> Declared:
    kind = "method" if owner_kind == "class" and member.kind == "function" else member.kind
    return member._replace(name=f"{owner}.{member.name}", kind=kind)


def declared_by(node: Node) -> list[Declared]:
    node = _bare(node)
    kind = node.type
    if kind in VARIABLES:
        keyword = text_of(node.child(0))
        return [each for part in node.named_children for each in _variables(keyword, part)]
    name = node.child_by_field_name("name") or node.child_by_field_name("property")
    if name is None:
        return []
    if kind in _FIELDS:
        value = node.child_by_field_name("value")
        return of_value(name_of(name), name_of(name), value) if value and is_function(value) else []
    if kind not in _KINDS or (kind == "module" and name.type == "string"):
        return []
    return [_declared(name_of(name), node, "")]


def of_value(name: str, label: str, value: Node) -> list[Declared]:
    """The definition made by giving `value` a name. `label` is how the source spells that."""
    value = unwrapped(value)
    if value.type not in _KINDS:
        return [Declared(name, "variable", prose.signature(label.encode()))]
    joint = " " if label.startswith("export ") else " = "
    declared = _declared(name, value, "" if value.type == "method_definition" else label + joint)
    is_method = "." in name and declared.kind == "function"
    return [declared._replace(kind="method") if is_method else declared]


def names_bound(declaration: Node, declared: list[Declared]) -> list[str]:
    """The names that a declaration binds.

    Unlike definitions, these include names that only hold another module or an alias.
    """
    node = _bare(declaration)
    if node.type == "import_alias":
        return [text_of(node.named_child(0))]
    if node.type not in VARIABLES:
        return [each.name.partition(".")[0] for each in declared]
    targets = (part.child_by_field_name("name") for part in node.named_children)
    return [name for target in targets if target for name in _pattern_names(target)]


def own_name(value: Node) -> str:
    return field_text(value, "name") if value.type in _KINDS else ""


def is_function(value: Node) -> bool:
    return unwrapped(value).type in FUNCTIONS


def has_code(declaration: Node) -> bool:
    """Whether a declaration could not stand in a `.d.ts`."""
    if declaration.type in VARIABLES:
        return any(part.child_by_field_name("value") for part in declaration.named_children)
    if declaration.type.endswith("class_declaration"):
        return child_of_type(declaration.children[-1], "method_definition") is not None
    return declaration.type == "function_declaration"


def _bare(node: Node) -> Node:
    while node.type in _PREFIXES and node.named_child_count:
        node = node.child_by_field_name("declaration") or node.named_children[0]
    return node


def _variables(keyword: str, declarator: Node) -> list[Declared]:
    target, value = declarator.child_by_field_name("name"), declarator.child_by_field_name("value")
    if target is None or (value and is_load(value)):
        return []
    if target.type != "identifier":
        return [Declared(name, "variable", f"{keyword} {name}") for name in _pattern_names(target)]
    name = text_of(target)
    label = f"{keyword} {name}{field_text(declarator, 'type')}"
    return of_value(name, label, value or target)


def _pattern_names(pattern: Node) -> list[str]:
    names, pending = [], [pattern]
    while pending:
        node = pending.pop()
        if node.type in ("identifier", "shorthand_property_identifier_pattern"):
            names.append(text_of(node))
        elif inner := node.child_by_field_name("value") or node.child_by_field_name("left"):
            pending.append(inner)
        else:
            pending += reversed(node.named_children)
    return names


def _declared(name: str, node: Node, prefix: str) -> Declared:
    kind = _KINDS[node.type]
    body = node.child_by_field_name("value" if kind == "type" else "body")
    header = b"".join(_header(node, body.start_byte if body else node.end_byte))
    signature = prose.signature(prefix.encode() + header.strip().rstrip(b"=;"))
    return Declared(name, kind, signature, body if kind in ("class", "namespace") else None)


def _header(node: Node, end: int) -> list[bytes]:
    """The pieces of `node` before `end` that remain without defaults, decorators and comments."""
    offset = node.start_byte
    text = (node.text or b"")[: end - offset]
    if not _MAY_HOLD_VALUE.search(text):
        return [text]
    pieces, kept_from, pending = [], offset, [node]
    while pending:
        part = pending.pop()
        if part.start_byte >= end:
            break
        if part.start_byte < kept_from:
            continue
        if part.type in ("decorator", "comment", "arguments", "="):
            last = (part.parent or part) if part.type == "=" else part
            pieces.append(text[kept_from - offset : part.start_byte - offset])
            kept_from = last.end_byte
            if part.type == "=" and kept_from <= end:
                pieces.append("= …".encode())
        elif part.type != "type_annotation":
            pending += reversed(part.children)
    return [*pieces, text[kept_from - offset :]]
