"""The entities of a repository, and which refers to which."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence

from repotector.atlas.blob_cache import Scan
from repotector.atlas.ledger import Ledger
from repotector.languages.extraction import PARSE_LIMIT
from repotector.languages.surface import sql_tables
from repotector.languages.surface.entity import READERS, SQL, STORED, Entity, entities_in
from repotector.languages.surface.sql_tables import TableChange

_ENTITIES = Scan("entities", entities_in, limit=PARSE_LIMIT)
_STEPS = Scan("tables", sql_tables.steps_in)
_OLD_COPIES = r"(^|/)(migrations|alembic)/"
_UNDOES = r"(?i)(^|[./_-])(down|rollback|revert|undo)[./]"


def all_entities(ledger: Ledger) -> list[Entity]:
    found = ledger.scanned(_ENTITIES, READERS)
    declared = {path: rows for path, rows in found.items() if not re.search(_OLD_COPIES, path)}
    migrations = ledger.scanned(_STEPS, (SQL,))
    in_order = sorted((path for path in migrations if not re.search(_UNDOES, path)), key=_numbered)
    return [
        *_tables((path, TableChange._make(row)) for path in in_order for row in migrations[path]),
        *(Entity(*row)._replace(path=path) for path, rows in declared.items() for row in rows),
    ]


def _numbered(path: str) -> str:
    """A sort key with the path's numbers padded, so that `V10` follows `V9`."""
    return re.sub(r"\d+", lambda number: number[0].zfill(20), path)


def _tables(steps: Iterable[tuple[str, TableChange]]) -> Iterable[Entity]:
    """The tables that exist once all these changes are applied in order."""
    tables: dict[str, Entity] = {}
    for path, step in steps:
        key = step.table.lower()
        table = tables.pop(key, None)
        if step.action == sql_tables.CREATE:
            table = Entity(step.table, SQL, step.line, step.columns, step.table, path)
        elif table is None or step.action == sql_tables.DROP:
            continue
        elif step.action == sql_tables.RENAME:
            table = table._replace(name=step.new_name, table=step.new_name)
        elif step.action == sql_tables.ADD:
            table = table._replace(fields=table.fields | step.columns)
        else:
            kept = {name: each for name, each in table.fields.items() if name not in step.columns}
            table = table._replace(fields=kept)
        tables[table.name.lower()] = table
    return sorted(tables.values(), key=lambda table: (table.path, table.line))


def relationships(entities: Sequence[Entity]) -> Iterator[dict[str, str]]:
    """The references from one stored entity to another that is declared in the same way."""
    stored = [each for each in entities if each.source in STORED]
    named = {(each.source, name): each.name for each in stored for name in (each.table, each.name)}
    for entity in stored:
        for field, names in entity.fields.items():
            targets = (named.get((entity.source, name)) for name in names)
            if target := next(filter(None, targets), None):
                yield {"from": entity.name, "field": field, "to": target}
