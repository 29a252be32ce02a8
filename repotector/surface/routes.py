"""Every route of a repository, with its prefixes followed from file to file."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any

from repotector.atlas.atlas import Atlas
from repotector.atlas.blob_cache import Scan
from repotector.atlas.ledger import Ledger
from repotector.languages.extraction import PARSE_LIMIT
from repotector.languages.surface.expressions import HOLE
from repotector.languages.surface.routing import READERS, Endpoint, Mount, Routing, routing_in
from repotector.surface.file_routes import file_routes
from repotector.surface.references import Place, References
from repotector.surface.route import Route

_ROUTING = Scan("routing", routing_in, limit=PARSE_LIMIT)
_MOST_PREFIXES = 16
_DEEPEST = 40


def all_routes(ledger: Ledger) -> list[Route]:
    """Every route, in order of file and line.

    Tests, vendored code and generated code are left out.
    """
    stored = ledger.scanned(_ROUTING, READERS)

    def assemble(atlas: Atlas) -> list[tuple[Any, ...]]:
        graph = _RouterGraph(atlas, {path: Routing.from_plain(row) for path, row in stored.items()})
        found = dict.fromkeys((*graph.routes(), *file_routes(atlas)))
        return [tuple(route) for route in sorted(found, key=lambda route: (route.file, route.line))]

    return list(map(Route._make, ledger.relying("routes", stored, assemble)))


class _RouterGraph:
    """Routers, and which is mounted on which."""

    def __init__(self, atlas: Atlas, routings: Mapping[str, Routing]) -> None:
        atlas.load_facts(routings)
        atlas.resolutions(routings)
        self._routings = routings
        self._references = references = References(atlas, routings)
        self._prefixes: dict[Place, list[str]] = {}
        self._parents: defaultdict[Place, list[tuple[Place, Mount]]] = defaultdict(list)
        for path, routing in routings.items():
            for mount in routing.mounts:
                parent = references.router(path, mount.parent) if mount.parent else (path, "")
                child = references.router(path, mount.child) if mount.child else parent
                if child != parent:
                    filled = mount._replace(prefix=references.filled(path, mount.prefix))
                    for each in (child, *references.bases(child)):
                        self._parents[each].append((parent, filled))

    def routes(self) -> Iterator[Route]:
        for path, routing in self._routings.items():
            for endpoint in routing.endpoints:
                router = self._references.router(path, endpoint.router)
                is_router = self._own_prefix(router) is not None or router in self._parents
                if endpoint.is_certain or is_router:
                    yield from self._routes_of(path, endpoint, router)

    def _routes_of(self, path: str, endpoint: Endpoint, router: Place) -> Iterator[Route]:
        own = self._references.filled(path, endpoint.path)
        if HOLE in own and not "".join(own.split(HOLE)[::2]):
            return
        lines = endpoint.line, endpoint.end_line
        name, home, (first, last) = "", path, lines
        found = self._references.definition(path, endpoint.handler) if endpoint.handler else None
        if found:
            home, each = found
            # Overloads share a name, and the one meant is the one that carries the route.
            is_here = home == path and each.name == endpoint.handler and path.endswith(".java")
            name = each.name
            first, last = lines if is_here else (each.line, each.end_line)
        for prefix in self._prefixes_of(router):
            whole = _joined(prefix, own)
            yield Route(
                endpoint.method,
                _shown(whole),
                file=path,
                line=endpoint.line,
                end_line=endpoint.end_line,
                handler=name,
                handler_file=home,
                handler_line=first,
                handler_end_line=last,
                is_partial=HOLE in whole,
            )

    def _own_prefix(self, router: Place) -> str | None:
        path, name = router
        prefix = self._routings[path].routers.get(name) if path in self._routings else None
        return prefix and self._references.filled(path, prefix)

    def _prefixes_of(self, router: Place, depth: int = 0) -> list[str]:
        if router not in self._prefixes:
            own = self._own_prefix(router) or ""
            # Routers that are mounted on each other find this, and go no further.
            self._prefixes[router] = []
            found = dict.fromkeys(
                _joined(_joined(outer, mount.prefix), "" if mount.replaces_prefix else own)
                for parent, mount in (self._parents.get(router, ()) if depth < _DEEPEST else ())
                for outer in self._prefixes_of(parent, depth + 1)
            )
            self._prefixes[router] = list(found)[:_MOST_PREFIXES] or [own]
        return self._prefixes[router]


def _joined(prefix: str, path: str) -> str:
    return prefix + (path.removeprefix("/") if prefix.endswith("/") else path)


def _shown(template: str) -> str:
    """The path as it is shown.

    An unknown prefix is left out, and any other unknown part reads as a parameter.
    """
    known = re.sub(f"^(?:/?{HOLE}[^{HOLE}]*{HOLE})+", "", template)
    return _joined("/", re.sub(f"{HOLE}([^{HOLE}]*){HOLE}", r"{\1}", known))
