"""Searches for existing code, and for the places where the repository speaks of a topic."""

from __future__ import annotations

from collections.abc import Iterable

from repotector.atlas.atlas import Atlas
from repotector.atlas.classify import DOCS
from repotector.atlas.files import File
from repotector.atlas.stack import stack_of
from repotector.base.errors import RepotectorError
from repotector.base.text import count, some
from repotector.search.content import MARKDOWN
from repotector.search.excerpts import excerpt, section_hit, sections
from repotector.search.hits import Excerpt, Found, Hit
from repotector.search.index import Part
from repotector.search.indexing import current_index
from repotector.search.places import code_hits
from repotector.search.ranking import Ranked, rank_files
from repotector.search.words import likeness, query_terms, stems
from repotector.workspace.surface import routes_of
from repotector.workspace.workspace import Workspace

DEFAULT_LIMIT = 10
_MOST_HITS = 100
_LEAST_ROUTE_LIKENESS = 0.25


def find_existing(workspace: Workspace, intent: str, limit: int = DEFAULT_LIMIT) -> Found:
    """The best symbol of each of the likeliest files."""
    terms, atlas = _terms(intent, limit), workspace.atlas
    with current_index(atlas, workspace.atlases.folder) as index:
        ranked, total = rank_files(index, atlas, intent), index.count(terms)
    code = [each for each in _included(workspace, ranked) if each.file.kind != DOCS]
    return _found(atlas, code_hits(atlas, code[:limit], stems(intent)), total, limit)


def atlas_query(workspace: Workspace, query: str, limit: int = DEFAULT_LIMIT) -> Found | Excerpt:
    """Code and docs together. A hit's reference as the query gives that hit's text."""
    atlas = workspace.atlas
    if found := excerpt(atlas, query.strip()):
        return found
    terms = _terms(query, limit)
    with current_index(atlas, workspace.atlases.folder) as index:
        ranked, total = rank_files(index, atlas, query), index.count(terms)
        passages = index.parts("sections", terms, 2 * limit)
    excluded = workspace.intent.excluded
    files = [each for each in _included(workspace, ranked) if each.file.language != MARKDOWN]
    code = code_hits(atlas, files[:limit], stems(query))
    docs = [_section(atlas, part) for part in passages if part.path not in excluded][:limit]
    named = list(map(_file_hit, atlas.files(_named(atlas, query))))
    routes = _routes(workspace, query)[:limit]
    first: dict[str, Hit] = {}
    for hit in named + _merged((routes, code, docs), stems(query)):
        first.setdefault(hit.reference, hit)
    return _found(atlas, list(first.values())[:limit], total, limit)


def _found(atlas: Atlas, hits: list[Hit], total: int, limit: int) -> Found:
    paths = {hit.path for hit in hits}
    has_more = len(hits) == limit < _MOST_HITS and total > len(paths)
    return Found(hits, max(total, len(paths)), _blind_spots(atlas, paths), has_more)


def _terms(text: str, limit: int) -> list[str]:
    if not 1 <= limit <= _MOST_HITS:
        raise RepotectorError(f"the limit must be from 1 to {_MOST_HITS}")
    if terms := query_terms(text):
        return terms
    raise RepotectorError("there is no word to search for", "describe it in a few words")


def _included(workspace: Workspace, ranked: list[Ranked]) -> list[Ranked]:
    excluded = workspace.intent.excluded
    return [each for each in ranked if each.file.path not in excluded]


def _named(atlas: Atlas, query: str) -> list[str]:
    """The files whose path ends in the query."""
    ending = "/" + query.strip().removeprefix("./")
    return [path for path in atlas.named(ending.rpartition("/")[2]) if f"/{path}".endswith(ending)]


def _file_hit(file: File) -> Hit:
    return Hit("file", file.path, 1, purpose=file.purpose)


def _section(atlas: Atlas, part: Part) -> Hit:
    return section_hit(part.path, sections(atlas, part.path)[part.number])


def _routes(workspace: Workspace, query: str) -> list[Hit]:
    """The routes whose method and path match the query best."""
    asked = stems(query)
    scored = [(likeness(asked, stems(route.title)), route) for route in routes_of(workspace)]
    return [
        Hit("route", route.file, route.line, route.title, purpose=route.handler)
        for score, route in sorted(scored, key=lambda pair: -pair[0])
        if score >= _LEAST_ROUTE_LIKENESS
    ]


def _merged(rankings: Iterable[list[Hit]], asked: set[str]) -> list[Hit]:
    """Several rankings as one.

    Scores from different tables cannot be compared, so hits are ordered by their rank and by how
    many of the query's terms they name.
    """

    def merit(rank: int, hit: Hit) -> float:
        named = len(asked & stems(f"{hit.path} {hit.symbol} {hit.purpose}"))
        return (1 + named) / (2 + rank)

    both = [(merit(rank, hit), hit) for hits in rankings for rank, hit in enumerate(hits)]
    return [hit for _, hit in sorted(both, key=lambda pair: -pair[0])]


def _blind_spots(atlas: Atlas, found: set[str]) -> list[str]:
    """Why the search may have missed something, so that a thin answer is not taken as proof that
    nothing exists."""
    reasons = []
    languages = {file.language for file in atlas.files(found)}
    if lite := [each for each in stack_of(atlas).lite_languages if each in languages or not found]:
        reasons.append(f"{some(lite, 5)} files are searched as text only, with no symbols")
    unread = [path for path, (state, _) in atlas.gaps.items() if state]
    if unread and not found:
        reasons.append(f"{count(len(unread), 'code file')} not fully read: {some(unread, 2)}")
    return reasons
