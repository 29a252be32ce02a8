"""Tools that say what the repository is, and what it is meant to be."""

from __future__ import annotations

from repotector.operations.result import Result
from repotector.server.tool import Arguments, Call, Tool
from repotector.server.tools.canon import Files


class Topic(Arguments):
    clause: str = ""
    topic: str = ""


class Limit(Arguments):
    limit: int = 7


def _city_map(call: Call, arguments: Arguments) -> Result:
    from repotector.operations.city_map import city_map

    return city_map(call.workspace)


def _dna_query(call: Call, given: Topic) -> Result:
    from repotector.operations.dna.queries import dna_query

    return dna_query(call.workspace, given.clause, given.topic)


def _dna_coverage(call: Call, arguments: Arguments) -> Result:
    from repotector.operations.dna.queries import dna_coverage

    return dna_coverage(call.workspace)


def _dna_diff(call: Call, given: Files) -> Result:
    from repotector.operations.dna.changes import dna_diff

    return dna_diff(call.workspace, given.changedFiles)


def _whats_next(call: Call, given: Limit) -> Result:
    from repotector.operations.whats_next.ranking import whats_next

    return whats_next(call.workspace, given.limit)


TOOLS = (
    Tool("city_map", "The repository on one screen.", Arguments, _city_map),
    Tool("dna_query", "What is specified, by clause id or topic.", Topic, _dna_query),
    Tool("dna_coverage", "What is specified and not built.", Arguments, _dna_coverage),
    Tool("dna_diff", "The clauses that a change touches or breaks.", Files, _dna_diff),
    Tool("whats_next", "What to do next, ranked, with evidence.", Limit, _whats_next),
)
