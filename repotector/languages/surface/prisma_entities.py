"""The models of a Prisma schema."""

from __future__ import annotations

from collections.abc import Iterator

from repotector.languages.nodes import descendants, field_text, parts, text_of
from repotector.languages.parsing import parse_file
from repotector.languages.surface.entity import PRISMA, Entity, entity_at


def read(source: bytes, extension: str) -> Iterator[Entity]:
    for model in descendants(parse_file(source, extension), ("model_block",)):
        name, *members = parts(model)
        fields = ((field_text(each, "field_name"), each) for each in members)
        tables = (text_of(parts(each)[-1]) for each in members if text_of(each)[:6] == "@@map(")
        yield entity_at(model, text_of(name), PRISMA, fields, next(tables, "").strip('"'))
