"""Models of Django, SQLAlchemy, SQLModel and their kin, and typed schemas such as pydantic's."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from repotector.languages.nodes import descendants, field, field_text, parts
from repotector.languages.parsing import parse_file
from repotector.languages.surface.entity import ORM, SCHEMA, Entity, entity_at
from repotector.languages.surface.expressions import last_name, literal
from repotector.languages.surface.python_calls import call_at

if TYPE_CHECKING:
    from tree_sitter import Node

_SIGN = rb"Model[,)]|Column\(|Mapped\[|= models\.|(?:TypedDict|Schema|Struct)[,)]|table=True"
_COLUMN = r"(\w+\.)?(Column|mapped_column|relationship)|models\.(\w+Field|ForeignKey)"
_FIELD = rf"{_COLUMN}|[\w.]*(Field|ForeignKey)|fields\.\w+"
_SCHEMA_BASES = ("BaseModel", "SQLModel", "TypedDict", "Schema", "Struct")


def read(source: bytes, extension: str) -> Iterator[Entity]:
    if not re.search(_SIGN, source):
        return
    root = parse_file(source, extension)
    known: dict[str, Entity] = {}
    for definition in descendants(root, ("class_definition",)):
        if entity := _model(definition, known):
            known[entity.name] = entity
            yield entity
    for node in descendants(root, ("call",)) if b"Table(" in source else ():
        call = call_at(node)
        if call and call.name == "Table" and (table := literal(call.argument(0))):
            columns = [each for each in map(call_at, call.positional) if each]
            named = [(literal(c.argument(0)), c.node) for c in columns if c.name == "Column"]
            if named:
                yield entity_at(node, table, ORM, named, table)


def _model(definition: Node, known: dict[str, Entity]) -> Entity | None:
    bases = [last_name(each) for each in parts(field(definition, "superclasses"))]
    members = _assignments(definition)
    fields = {
        name: each
        for name, each in members.items()
        if not name.startswith("_") and (field(each, "type") or re.fullmatch(_FIELD, _maker(each)))
    }
    inherited = [known[base] for base in bases if base in known]
    table = _table(definition, members)
    has_columns = any(
        re.fullmatch(_COLUMN, _maker(each)) or "Mapped[" in field_text(each, "type")
        for each in fields.values()
    )
    is_stored = table or "table=True" in bases or ("Model" in bases and fields)
    # A project's own base class, from another file, is known only by its name.
    is_named_so = any(base.endswith(("Model", "Schema")) for base in bases)
    is_typed = any(field(each, "type") for each in fields.values())
    if is_stored or (has_columns and bases) or any(each.source == ORM for each in inherited):
        source = ORM
    elif inherited or any(base in _SCHEMA_BASES for base in bases) or (is_typed and is_named_so):
        source = SCHEMA
    else:
        return None
    own = entity_at(definition, field_text(definition, "name"), source, fields.items(), table)
    taken = {name: names for each in inherited for name, names in each.fields.items()}
    return own._replace(fields=taken | own.fields)


def _assignments(definition: Node) -> dict[str, Node]:
    statements = parts(field(definition, "body"))
    inner = (parts(each)[0] if each.type == "expression_statement" else each for each in statements)
    return {field_text(each, "left"): each for each in inner if each.type == "assignment"}


def _maker(assignment: Node) -> str:
    return field_text(field(assignment, "right"), "function")


def _table(definition: Node, members: dict[str, Node]) -> str:
    inner = (each for each in parts(field(definition, "body")) if each.type == "class_definition")
    meta = {name: each for nested in inner for name, each in _assignments(nested).items()}
    return literal(field(members.get("__tablename__") or meta.get("db_table"), "right"))
