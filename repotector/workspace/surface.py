"""A worktree's routes, components and entities, without those that the intent leaves out."""

from __future__ import annotations

from collections.abc import Collection

from repotector.atlas.ledger import Ledger
from repotector.languages.surface.entity import Entity
from repotector.surface.components import Component, all_components, components_in
from repotector.surface.entities import all_entities
from repotector.surface.route import Route
from repotector.surface.routes import all_routes
from repotector.workspace.workspace import Workspace


def ledger_of(workspace: Workspace) -> Ledger:
    return Ledger(workspace.atlas, workspace.atlases.folder)


def worktree_state(workspace: Workspace) -> object:
    """A cache key for results that also depend on history, the intent or Repotector's own files."""
    return workspace.snapshot.to_plain(), workspace.intent.source


def routes_of(workspace: Workspace, paths: Collection[str] | None = None) -> list[Route]:
    """All routes, or those that are declared or handled in one of `paths`."""
    excluded = workspace.intent.excluded
    return [
        route
        for route in all_routes(ledger_of(workspace))
        if (paths is None or route.file in paths or route.handler_file in paths)
        and route.file not in excluded
    ]


def components_of(workspace: Workspace, paths: Collection[str] | None = None) -> list[Component]:
    atlas, excluded = workspace.atlas, workspace.intent.excluded
    found = all_components(ledger_of(workspace)) if paths is None else components_in(atlas, paths)
    return [component for component in found if component.path not in excluded]


def entities_of(workspace: Workspace) -> list[Entity]:
    excluded = workspace.intent.excluded
    return [each for each in all_entities(ledger_of(workspace)) if each.path not in excluded]
