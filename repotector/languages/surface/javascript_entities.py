"""TypeScript's object types, Zod's schemas, and models of TypeORM, Drizzle, Mongoose, Sequelize."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from repotector.languages.javascript.nodes import VARIABLES, name_of
from repotector.languages.nodes import descendants, field, field_text, parts, text_of
from repotector.languages.parsing import parse_file
from repotector.languages.surface.entity import ORM, SCHEMA, TYPESCRIPT, Entity, entity_at
from repotector.languages.surface.expressions import literal

if TYPE_CHECKING:
    from tree_sitter import Node

_SIGN = (
    rb"interface \w|type \w+(?:<.{0,200}>)? = (?:\w+ & )?\{|@Entity\(|\.(?:object|define)\("
    rb"|(?:Table|Schema)(?:<.{0,80}>)?\("
)
_MAKERS = {
    r"(z|v|yup|Joi)\.object": SCHEMA,
    r"(pg|mysql|sqlite)Table|sequelize\.define|(mongoose\.)?Schema": ORM,
}
_MEMBERS = ("property_signature", "public_field_definition", "pair")


def read(source: bytes, extension: str) -> Iterator[Entity]:
    if not re.search(_SIGN, source):
        return
    for statement in parts(parse_file(source, extension)):
        node = field(statement, "declaration") or statement
        name = field_text(node, "name")
        if node.type in ("interface_declaration", "type_alias_declaration"):
            body = field(node, "body") or field(node, "value")
            bodies = parts(body) if body and body.type == "intersection_type" else [body]
            if members := [member for each in bodies for member in _members(each)]:
                yield entity_at(node, name, TYPESCRIPT, members)
        elif node.type == "class_declaration":
            yield from _decorated(node, [*parts(statement), *parts(node)])
        elif node.type in VARIABLES:
            yield from filter(None, map(_made, parts(node)))


def _members(body: Node | None) -> list[tuple[str, Node]]:
    members = (each for each in parts(body) if each.type in _MEMBERS)
    return [(name_of(field(each, "name") or field(each, "key")), each) for each in members]


def _decorated(definition: Node, marks: list[Node]) -> Iterator[Entity]:
    if mark := next((each for each in marks if text_of(each).startswith("@Entity(")), None):
        table = literal(next(descendants(mark, ("string",)), None))
        name, members = field_text(definition, "name"), _members(field(definition, "body"))
        yield entity_at(definition, name, ORM, members, table)


def _made(declarator: Node) -> Entity | None:
    call = field(declarator, "value")
    while callee := field(call, "function") or field(call, "constructor"):
        given = parts(field(call, "arguments"))
        body = next((each for each in given if each.type == "object"), None)
        for maker, source in _MAKERS.items():
            if body and re.fullmatch(maker, "".join(text_of(callee)[:80].split())):
                name = field_text(declarator, "name")
                return entity_at(declarator, name, source, _members(body), literal(given[0]))
        # `z.object({…}).strict()`
        call = field(callee, "object")
    return None
