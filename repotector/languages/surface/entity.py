"""A table, a model or a typed schema, in the same terms whatever declares it."""

from __future__ import annotations

from collections.abc import Iterable
from importlib import import_module
from typing import TYPE_CHECKING, Any, NamedTuple

from repotector.base.text import normalised
from repotector.languages.nodes import descendants, line_of, text_of
from repotector.languages.registry import language_for_extension

if TYPE_CHECKING:
    from tree_sitter import Node

SQL, PRISMA, ORM, SCHEMA, TYPESCRIPT = "sql", "prisma", "orm", "schema", "ts"
STORED = (SQL, PRISMA, ORM)
READERS = {
    "prisma": "prisma_entities",
    "python": "python_entities",
    "javascript": "javascript_entities",
    "typescript": "javascript_entities",
    "java": "tagged_entities",
    "go": "tagged_entities",
}
_WORDS = ("identifier", "type_identifier", "string_content", "string_fragment")


class Entity(NamedTuple):
    name: str
    source: str
    line: int
    fields: dict[str, list[str]]
    """Each field, with the names in its declaration. Those include the entities that it refers
    to."""
    table: str = ""
    """The name of its table, if the declaration gives one."""
    path: str = ""

    def data(self) -> dict[str, Any]:
        named = {"name": self.name, "fields": list(self.fields), "source": self.source}
        return named | {"table": self.table or None, "file": self.path, "line": self.line}


def entities_in(data: bytes | None, extension: str) -> list[tuple[Any, ...]]:
    reader = import_module(f"{__package__}.{READERS[language_for_extension(extension).name]}")
    return [tuple(entity) for entity in reader.read(normalised(data or b""), extension)]


def entity_at(
    node: Node, name: str, source: str, members: Iterable[tuple[str, Node]], table: str = ""
) -> Entity:
    fields = {
        field: names_in(declaration, field) if source in STORED else []
        for field, declaration in members
        if field
    }
    return Entity(name, source, line_of(node), fields, table)


def names_in(declaration: Node, own: str) -> list[str]:
    """The names in a field's declaration.

    Strings are split at dots, since `"shop.Order"` and `"orders.id"` each name an entity by one of
    their halves.
    """
    words = (word for each in descendants(declaration, _WORDS) for word in text_of(each).split("."))
    return [word for word in dict.fromkeys(words) if word.isidentifier() and word != own][:12]
