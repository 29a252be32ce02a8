"""What a SQL file does to tables, step by step, so that migrations can be played in order."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from repotector.base.text import normalised
from repotector.languages.nodes import descendants, field, parts, text_of
from repotector.languages.parsing import parse

if TYPE_CHECKING:
    from tree_sitter import Node

CREATE, ADD, REMOVE, RENAME, DROP = "create", "add", "remove", "rename", "drop"

_UNDO = rb"(?im)^--\s*(?:\+goose |\+migrate |migrate:)down"
# The grammar knows no one dialect whole. Given one statement at a time, it cannot lose the next.
_STATEMENT = (
    rb"(?is)--[^\n]*|/\*.*?(?:\*/|\Z)|'[^']*'?"
    rb"|(?P<wanted>\b(?:create\s+(?:\w+\s+){0,2}?|alter\s+|drop\s+|rename\s+)table\b"
    rb"(?:--[^\n]*|'[^']*'|[^;])*+)"
)
_NO_COLUMNS = ("constraint", "primary", "foreign", "unique", "key", "index", "check")


class TableChange(NamedTuple):
    action: str
    table: str
    line: int
    columns: dict[str, list[str]]
    """Each column, with the tables that it refers to."""
    new_name: str = ""


def steps_in(data: bytes | None, extension: str) -> list[tuple[object, ...]]:
    source = re.split(_UNDO, normalised(data or b""), maxsplit=1)[0]
    steps: list[TableChange] = []
    line, counted = 1, 0
    for found in re.finditer(_STATEMENT, source):
        if found["wanted"]:
            line += source.count(b"\n", counted, found.start())
            counted = found.start()
            statement = re.sub(rb"\[(\w+)\]", rb"\1", found["wanted"])
            steps += _steps(parse(statement + b";", "sql"), statement[:1].lower(), line)
    return list(map(tuple, steps))


def _steps(root: Node, initial: bytes, line: int) -> Iterator[TableChange]:
    table, *others = _tables(root) or [""]
    if not table or any(descendants(root, ("keyword_temp", "keyword_temporary"))):
        return
    if initial == b"d":
        yield TableChange(DROP, table, line, {})
        return
    yield TableChange(CREATE if initial == b"c" else ADD, table, line, _columns(root))
    for dropped in descendants(root, ("drop_column",)):
        yield TableChange(REMOVE, table, line, {_name(field(dropped, "name")): []})
    for renamed in descendants(root, ("rename_column",)):
        yield TableChange(REMOVE, table, line, {_name(field(renamed, "old_name")): []})
        yield TableChange(ADD, table, line, {_name(field(renamed, "new_name")): []})
    if others and (initial == b"r" or any(descendants(root, ("rename_object",)))):
        yield TableChange(RENAME, table, line, {}, others[0])


def _columns(root: Node) -> dict[str, list[str]]:
    columns = {
        name: _referred(each)
        for each in descendants(root, ("column_definition",))
        if (name := _name(field(each, "name"))).lower() not in _NO_COLUMNS
    }
    for constraint in descendants(root, ("constraint",)):
        for column in descendants(constraint, ("column",)) if _referred(constraint) else ():
            columns[_name(field(column, "name"))] = _referred(constraint)
    return columns


def _referred(node: Node) -> list[str]:
    has_reference = any(each.type == "keyword_references" for each in parts(node))
    return _tables(node)[-1:] if has_reference else []


def _tables(node: Node) -> list[str]:
    return [_name(field(each, "name")) for each in descendants(node, ("object_reference",))]


def _name(node: Node | None) -> str:
    return text_of(node).strip('"`')
