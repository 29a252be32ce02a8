"""Whether the statements that two sides added at one place do the same in either order."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tree_sitter import Node

_ASSIGNMENT = r"assignment(?:_expression)?"
_WRITE = r"\w*assignment\w*|variable_declarator|short_var_declaration|named_expression|for_\w+"
_CHANGE_IN_PLACE = r"update_expression|(?:inc|dec|delete)_statement|as_pattern_target"
_CALL = r"call(?:_expression)?|method_invocation|invocation_expression"
_JUMP = r"(?:return|break|continue|goto|yield)(?:_statement|_expression)?"
_BODY = r"(?:statement_)?block|module|program|source_file|(?:expression|compound)_statement"
_BRANCHING = r"if_statement|el(?:if|se)_clause|(?:statement_)?block"
_GUARDED = r"(?:raise|throw)_statement|comment"
# Each field of one of these counts as a variable of its own.
_OWNER = rb"self|this|(?:module\.)?exports"
_NAME = re.compile(rb"(?<![\w.$])(?:(?:%s)\.)?[A-Za-z_$][\w$]*" % _OWNER)


def is_statement(node: Node) -> bool:
    return node.parent is not None and bool(re.fullmatch(_BODY, node.parent.type))


def is_quiet(node: Node) -> bool:
    """Whether it only sets a variable or a field, or is an `if` that only does that or raises."""
    if node.type == "expression_statement":
        node = node.named_children[0]
    if re.fullmatch(_ASSIGNMENT, node.type):
        is_plain = any(child.type in ("=", ":") for child in node.children)
        return is_plain and bool(_NAME.fullmatch(_text(node.children[0])))
    return node.type == "if_statement" and _only_guards(node)


def _only_guards(node: Node) -> bool:
    if re.fullmatch(_BRANCHING, node.type):
        condition = node.child_by_field_name("condition")
        return all(_only_guards(child) for child in node.named_children if child != condition)
    return bool(re.fullmatch(_GUARDED, node.type)) or is_quiet(node)


def are_in_any_order(ours: Sequence[Node], theirs: Sequence[Node]) -> bool:
    """Whether neither side may jump past the other, or changes what the other mentions."""
    if not (ours and theirs):
        return True
    one, other = list(_within(ours)), list(_within(theirs))
    if any(re.fullmatch(_JUMP, node.type) for node in (*one, *other)):
        return False
    return _changed(one).isdisjoint(_mentioned(other)) and _changed(other).isdisjoint(
        _mentioned(one)
    )


def _changed(nodes: list[Node]) -> set[bytes]:
    """What is assigned to, and each object whose method is called for its effect alone."""
    targets: list[bytes] = []
    for node in nodes:
        if re.fullmatch(_WRITE, node.type):
            targets += map(_text, node.named_children[:1])
        elif re.fullmatch(_CHANGE_IN_PLACE, node.type):
            targets.append(_text(node))
        elif re.fullmatch(_CALL, node.type) and is_statement(node):
            targets.append(_text(node).partition(b"(")[0].rpartition(b".")[0])
    return {name for target in targets for name in _NAME.findall(target)}


def _mentioned(nodes: list[Node]) -> set[bytes]:
    """The variables and fields that are named."""
    found = set()
    for node in (each for each in nodes if each.type.endswith(("identifier", "this", "self"))):
        while node.parent and re.fullmatch(rb"module|" + _OWNER, _text(node)):
            node = node.parent
        found.update(_NAME.findall(_text(node))[:1])
    return found


def _within(nodes: Sequence[Node]) -> Iterator[Node]:
    pending = list(nodes)
    while pending:
        yield (node := pending.pop())
        pending += node.named_children


def _text(node: Node) -> bytes:
    return node.text or b""
