"""The routes and components that a change reaches."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from repotector.atlas.ledger import Ledger
from repotector.impact.callers import Caller, clients_of
from repotector.impact.extent import Extent, is_direct
from repotector.languages.model.values import Symbol
from repotector.operations.blast_radius.subject import Subject
from repotector.surface.route import Route
from repotector.surface.routes import all_routes
from repotector.symbols.code import Code
from repotector.workspace.workspace import Workspace

if TYPE_CHECKING:
    from repotector.surface.components import Component

REMOVED, CHANGED, REACHED = "removed", "changed", "reached"

_MOST_SEARCHED = 100
_MAY_HOLD_COMPONENTS = ("js", "jsx", ".tsx", ".vue", ".svelte")


class ReachedRoute(NamedTuple):
    route: Route
    how: str
    is_direct: bool = True
    """Whether its handler is changed or uses the change, with no other code between."""


class Surface(NamedTuple):
    routes: Sequence[ReachedRoute] = ()
    callers: Sequence[Caller] = ()
    components: Sequence[Component] = ()
    incomplete: Sequence[str] = ()
    direct_components: int = 0
    """How many of the first `components` are changed or use the change themselves."""


def reached_surface(
    workspace: Workspace, subject: Subject, extent: Extent, present: list[Route]
) -> Surface:
    routes = _routes(workspace, subject, extent, present)
    changed = [each.route for each in routes if each.how != REACHED]
    callers = clients_of(workspace.atlas, changed[:_MOST_SEARCHED], present)
    incomplete = ["HTTP callers that compute a changed route's path are not traced"]
    if len(changed) > _MOST_SEARCHED:
        incomplete.append(
            f"only {_MOST_SEARCHED} of {len(changed):,} changed routes were searched for"
        )
    components = _components(workspace, extent)
    return Surface(
        routes,
        [each for each in callers if each.path not in workspace.intent.excluded],
        [each for _, each in components],
        incomplete if changed else [],
        sum(is_direct(nearness) for nearness, _ in components),
    )


def _components(workspace: Workspace, extent: Extent) -> list[tuple[int, Component]]:
    scripts = [path for path in extent.paths if path.endswith(_MAY_HOLD_COMPONENTS)]
    if not scripts:
        return []
    # This brings in the reader of JavaScript, which no other change needs.
    from repotector.workspace.surface import components_of

    return sorted(
        (nearness, each)
        for each in components_of(workspace, scripts)
        if (nearness := extent.nearness(each.path, each.name, each.line, each.end_line)) is not None
    )


def _routes(
    workspace: Workspace, subject: Subject, extent: Extent, present: list[Route]
) -> list[ReachedRoute]:
    """The affected routes: removed ones, then those whose own code changes, then the rest by
    distance."""
    before = subject.restored(subject.edited)
    former = routes_in(workspace, before, "-before") if subject.edited else present
    titles = {route.title for route in present}
    gone = {route.title: route for route in former if route.title not in titles}
    texts = {(route.title, _text(before, route, subject)) for route in former}
    symbols = {each.symbol for each in subject.definitions}
    # A class that handles a route does so through its members.
    members = symbols.difference(Symbol(route.handler_file, route.handler) for route in present)
    symbols |= {Symbol(path, name.rpartition(".")[0]) for path, name in members if "." in name}
    named = subject.whole - subject.edited
    ranked = []
    for route in present:
        handler = Symbol(route.handler_file, route.handler)
        is_asked = handler in symbols or route.file in named or handler.path in named
        span = route.handler_line, route.handler_end_line
        nearness = extent.nearness(*handler, *span)
        if is_asked or (route.title, _text(subject.code, route, subject)) not in texts:
            ranked.append((-1, ReachedRoute(route, CHANGED)))
        elif nearness is not None or route.file in subject.whole:
            ranked.append((nearness or 0, ReachedRoute(route, REACHED, is_direct(nearness or 0))))
    ranked.sort(key=lambda row: row[0])
    return [*(ReachedRoute(each, REMOVED) for each in gone.values()), *(row[1] for row in ranked)]


def routes_in(workspace: Workspace, code: Code, side: str = "") -> list[Route]:
    """The routes in this code.

    The code before the change passes a `side`, so that its routes stay cached from one edit of the
    same files to the next.
    """
    routes = all_routes(Ledger(code.atlas, workspace.atlases.folder, side))
    return [route for route in routes if route.file not in workspace.intent.excluded]


def _text(code: Code, route: Route, subject: Subject) -> tuple[str, ...]:
    """The lines that declare the route, with an inline handler.

    Empty if its file was not edited.
    """
    lines = code.lines(route.file) if route.file in subject.edited else []
    return tuple(line.strip() for line in lines[route.line - 1 : route.end_line])
