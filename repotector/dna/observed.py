"""Clauses that describe the code as it is. They can be looked up, and are never counted as kept."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from repotector.base.text import one_line, some
from repotector.dna.clause import CODE, ROUTES, TABLES, Claim, Clause, stable_id
from repotector.languages.surface.entity import STORED, Entity
from repotector.surface.route import Route, shape


def observed_clauses(routes: Sequence[Route], entities: Sequence[Entity]) -> list[Clause]:
    """One clause for each route and each stored entity."""
    clauses: dict[str, Clause] = {}
    for clause in (*map(_of_route, routes), *_of_entities(entities)):
        clauses.setdefault(clause.id, clause)
    return list(clauses.values())


def _of_route(route: Route) -> Clause:
    name = stable_id("INF", ROUTES, route.method, shape(route.path), route.file)
    text = f"Serves {route.title}" + (f" with {one_line(route.handler)}" if route.handler else "")
    claim: Claim = ROUTES, f"{route.method} {route.path}"
    found = {claim: sorted({route.file, route.handler_file})}
    return Clause(name, "route", text, [claim], CODE, route.file, route.line, found)


def _of_entities(entities: Sequence[Entity]) -> Iterator[Clause]:
    for entity in (each for each in entities if each.source in STORED):
        name = stable_id("INF", TABLES, entity.name, entity.path)
        text = one_line(f"Stores {entity.name}: {some(list(entity.fields), 8)}", 240)
        claim: Claim = TABLES, entity.name
        found = {claim: [entity.path]}
        yield Clause(name, "boundary", text, [claim], CODE, entity.path, entity.line, found)
