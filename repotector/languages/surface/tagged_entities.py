"""Classes that Java's annotations, and structs that Go's tags, tie to a table."""

from __future__ import annotations

import re
from collections.abc import Iterator

from repotector.languages.nodes import descendants, field, field_text, parts, text_of
from repotector.languages.parsing import parse_file
from repotector.languages.surface.entity import ORM, Entity, entity_at
from repotector.languages.surface.expressions import literal
from repotector.languages.surface.spring_routes import annotations_of

_GO_SIGN = rb'[` ](?:gorm|db|bun):"|\bgorm\.Model\b'


def read(source: bytes, extension: str) -> Iterator[Entity]:
    return _structs(source) if extension == "go" else _classes(source)


def _classes(source: bytes) -> Iterator[Entity]:
    if b"@Entity" not in source:
        return
    for node in descendants(parse_file(source, "java"), ("class_declaration",)):
        marks = annotations_of(node)
        if "Entity" in marks:
            members = (
                (field_text(field(each, "declarator"), "name"), each)
                for each in parts(field(node, "body"))
                if " static " not in f" {text_of(each)}"
            )
            table = "".join(map(literal, marks.get("Table", {}).get("name", ())))
            yield entity_at(node, field_text(node, "name"), ORM, members, table)


def _structs(source: bytes) -> Iterator[Entity]:
    if not re.search(_GO_SIGN, source):
        return
    for node in descendants(parse_file(source, "go"), ("type_spec",)):
        if re.search(_GO_SIGN, node.text or b""):
            members = descendants(node, ("field_declaration",))
            fields = ((field_text(each, "name"), each) for each in members)
            yield entity_at(node, field_text(node, "name"), ORM, fields)
