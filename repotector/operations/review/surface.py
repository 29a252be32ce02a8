"""The routes, migrations and dependencies that a branch changed, with their users elsewhere."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

from repotector.atlas.dependencies import ChangedDependency, changed_dependencies
from repotector.atlas.file_view import ADDED, EDITED, REMOVED
from repotector.atlas.migrations import ChangedMigration, changed_migrations
from repotector.base.text import one_line
from repotector.impact.callers import clients_of
from repotector.impact.libraries import changed_libraries
from repotector.languages.dependencies import ecosystem_of
from repotector.languages.dependency_readers import Dependency as Declaration
from repotector.languages.model.values import Symbol
from repotector.operations.blast_radius.surface import routes_in
from repotector.operations.review.branch import Branch
from repotector.surface.route import Route as Declared

_MOST_SEARCHED = 100
Line = tuple[str, int]


class Route(NamedTuple):
    route: str
    """Its method and path."""
    change: str
    path: str
    line: int
    users: Sequence[Line]

    def data(self) -> dict[str, Any]:
        return self._asdict() | {"users": [{"path": p, "line": line} for p, line in self.users]}


class Dependency(NamedTuple):
    name: str
    change: str
    manifest: str
    before: str
    after: str
    """What the manifest says of it, such as its version."""
    users: Sequence[Line]

    def data(self) -> dict[str, Any]:
        return self._asdict() | {"users": [{"path": p, "line": line} for p, line in self.users]}


def changed_routes(branch: Branch, changed: Collection[Symbol]) -> list[Route]:
    """The routes that went or came, and those whose handler or declaration was edited."""
    before, now = branch.former_code, branch.code
    former = routes_in(branch.workspace, before, "-review-before")
    present = routes_in(branch.workspace, now, "" if branch.side.root else "-review")
    old, new = ({route.title: route for route in each} for each in (former, present))
    handlers = {*changed, *(Symbol(path, name.rpartition(".")[0]) for path, name in changed)}

    def is_edited(was: Declared, route: Declared) -> bool:
        if route.handler and Symbol(route.handler_file, route.handler) in handlers:
            return True
        return route.file in branch.changes and (
            before.lines(was.file)[was.line - 1 : was.end_line]
            != now.lines(route.file)[route.line - 1 : route.end_line]
        )

    found = [(route, REMOVED) for title, route in old.items() if title not in new]
    found += [(new[t], EDITED) for t in new if t in old and is_edited(old[t], new[t])]
    searched = [route for route, _ in found[:_MOST_SEARCHED]]
    found += [(route, ADDED) for title, route in new.items() if title not in old]
    users: dict[str, list[Line]] = {}
    for caller in clients_of(now.atlas, searched, present) if searched else ():
        if caller.path not in branch.changes:
            users.setdefault(caller.route, []).append((caller.path, caller.line))
    return [Route(r.title, how, r.file, r.line, users.get(r.path, [])) for r, how in found]


def migrations_and_dependencies(branch: Branch) -> tuple[list[ChangedMigration], list[Dependency]]:
    changed = changed_dependencies(*branch.views)
    importers = {
        (manifest, library.name): library.importers
        for manifest in {each.manifest for each in changed if each.change != ADDED}
        if (ecosystem := ecosystem_of(manifest))
        for library in changed_libraries(
            branch.code, manifest, ecosystem, branch.former_code.text(manifest)
        )
    }

    def described(each: ChangedDependency) -> Dependency:
        lines = sorted(importers.get((each.manifest, each.name), {}).items())
        users = [(path, line) for path, line in lines if path not in branch.changes]
        versions = _version(each.before), _version(each.now)
        return Dependency(each.name, each.change, each.manifest, *versions, users)

    changed.sort(key=lambda each: (ADDED, REMOVED, EDITED).index(each.change))
    return changed_migrations(*branch.views), list(map(described, changed))


def _version(declarations: Sequence[Declaration]) -> str:
    """What a manifest says of a dependency, without its name or the punctuation of a table."""
    said = (
        each.details.get("version", each.details)
        if isinstance(each.details, dict)
        else each.details
        for each in declarations
    )
    words = " | ".join(dict.fromkeys(str(each or "") for each in said))
    named = words.replace(declarations[0].name, "", 1) if declarations else ""
    return one_line(re.sub(r"['\"]|^\s*require\b", "", named), 60)
