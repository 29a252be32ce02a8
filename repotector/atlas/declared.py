"""The dependencies that manifests declare for the code in a folder."""

from __future__ import annotations

from contextlib import suppress

from repotector.atlas.atlas import Atlas
from repotector.base.paths import ancestors, join
from repotector.languages.dependencies import ecosystem_of
from repotector.languages.dependency_readers import Dependency


def declared_around(atlas: Atlas, folder: str, family: str) -> list[tuple[str, Dependency]]:
    """Each dependency that a manifest in or above the folder declares, with that manifest."""
    declared: list[tuple[str, Dependency]] = []
    homes = (join(home, inner) for home in ancestors(folder) for inner in ("", "requirements"))
    for path in (join(home, name) for home in homes for name in atlas.children(home)):
        if (ecosystem := ecosystem_of(path)) and family in ecosystem.families:
            with suppress(ValueError):
                declared += (
                    (path, each) for each in ecosystem.dependencies(atlas.text(path) or "")
                )
    return declared


def supplies(manifest: str, dependency: Dependency, library: str) -> bool:
    """Whether this dependency of the manifest is the library that code imports by that name."""
    ecosystem = ecosystem_of(manifest)
    return ecosystem is not None and ecosystem.supplies(dependency.name, library)
