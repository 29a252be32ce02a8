"""The models of a Prisma schema."""

from __future__ import annotations

from collections.abc import Iterator

from repotector.languages.parsing import text_of
from repotector.languages.surface.entity import PRISMA, Entity, entity_at
from repotector.languages.surface.nodes import descendants, field, parts, root_of


def read(source: bytes, extension: str) -> Iterator[Entity]:
    for model in descendants(root_of(source, extension), ("model_block",)):
        name, *members = parts(model)
        fields = ((text_of(field(each, "field_name")), each) for each in members)
        tables = (text_of(parts(each)[-1]) for each in members if text_of(each)[:6] == "@@map(")
        yield entity_at(model, text_of(name), PRISMA, fields, next(tables, "").strip('"'))
