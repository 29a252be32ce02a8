"""Tools that search."""

from __future__ import annotations

from repotector.operations.result import Result
from repotector.server.tool import Arguments, Call, Tool


class Wanted(Arguments):
    intent: str
    limit: int = 10


class Query(Arguments):
    query: str
    limit: int = 10


def _find_existing(call: Call, given: Wanted) -> Result:
    from repotector.operations.search import find_existing

    return find_existing(call.workspace, given.intent, given.limit)


def _atlas_query(call: Call, given: Query) -> Result:
    from repotector.operations.search import atlas_query

    return atlas_query(call.workspace, given.query, given.limit)


TOOLS = (
    Tool("find_existing", "Before you write it: does this exist?", Wanted, _find_existing),
    Tool(
        "atlas_query",
        "Search code, routes and docs. A hit's reference returns its text.",
        Query,
        _atlas_query,
    ),
)
