"""What a Java `switch` lists, and what it fails to."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from repotector.base.text import show_path
from repotector.languages.java import kinds
from repotector.languages.model.file_model import Members
from repotector.languages.model.references import Reference
from repotector.languages.model.values import BREAKS, IT_FITS, NOT_IMPLEMENTED, Fit, Problem, Value
from repotector.languages.nodes import field, parts, text_of

if TYPE_CHECKING:
    from tree_sitter import Node

_TAKING_A_VALUE = (
    "return_statement variable_declarator assignment_expression argument_list yield_statement"
).split()


def repeated_labels(switch: Node) -> Iterator[Node]:
    seen: set[str] = set()
    for each in (it for label in _labels(switch) for it in parts(label)):
        if each.type.endswith(("literal", "identifier", "field_access")):
            if text_of(each) in seen:
                yield each
            seen.add(text_of(each))


def exhaustive_labels(switch: Node) -> tuple[str, ...]:
    """The plain names in a switch that gives a value and has no default, so must list all."""
    if switch.parent is None or switch.parent.type not in _TAKING_A_VALUE:
        return ()
    listed = [parts(each) for each in _labels(switch)]
    names = tuple(text_of(it) for each in listed for it in each if it.type == "identifier")
    is_plain = all(listed) and len(names) == sum(map(len, listed)) and "default" not in names
    return names if is_plain else ()


def check_cover(use: Reference, enum: Value, members: Members) -> Fit:
    constants = (name for name, named in members.items() if named[0].flags & kinds.ENUM_CONSTANT)
    lacking = ", ".join(f"`{each}`" for each in constants if each not in use.keywords)
    if not lacking or not all(each in members for each in use.keywords):
        return IT_FITS
    place = f"{show_path(enum.path)}:{enum.declarations[0].line}"
    message = f"switches on `{enum.name}` ({place}) without a case for {lacking}"
    return Fit(BREAKS, Problem(NOT_IMPLEMENTED, use.keywords[0], use.line, message, enum.symbol))


def _labels(switch: Node) -> Iterator[Node]:
    groups = parts(field(switch, "body"))
    return (each for group in groups for each in parts(group) if each.type == "switch_label")
