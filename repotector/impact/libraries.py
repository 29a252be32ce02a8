"""The dependencies that a manifest changes, and the files that import them."""

from __future__ import annotations

from typing import NamedTuple

from repotector.atlas.atlas import Atlas
from repotector.base.paths import ancestors, folder_of
from repotector.languages.dependencies import Ecosystem
from repotector.languages.registry import language_of
from repotector.symbols.code import Code


class Library(NamedTuple):
    name: str
    manifest: str
    importers: dict[str, int]
    """Each with the line of its first import."""


def changed_libraries(
    code: Code, manifest: str, ecosystem: Ecosystem, before: str
) -> list[Library]:
    """The dependencies that the manifest changes.

    `before` is the manifest's former text. Raises ValueError if it cannot be read.
    """
    now = ecosystem.declared(code.text(manifest))
    try:
        was = ecosystem.declared(before)
    except ValueError:
        was = {}
    names = sorted(name for name in {*was, *now} if was.get(name) != now.get(name))
    imports = _imports_near(code.atlas, manifest, ecosystem) if names else {}
    libraries = []
    for name in names:
        taken = (files for written, files in imports.items() if ecosystem.supplies(name, written))
        importers = {path: line for files in taken for path, line in files.items()}
        libraries.append(Library(name, manifest, importers))
    return libraries


def _imports_near(atlas: Atlas, manifest: str, ecosystem: Ecosystem) -> dict[str, dict[str, int]]:
    """By library, in the nearest folder that has code: `requirements/` has none of its own."""
    external = {
        path: resolution.external
        for path, resolution in atlas.resolutions().items()
        if (language := language_of(path)) and language.module in ecosystem.families
    }
    imports: dict[str, dict[str, int]] = {}
    for folder in ancestors(folder_of(manifest)):
        inside = [path for path in external if path.startswith(f"{folder}/") or not folder]
        for path in inside:
            for written, line in external[path]:
                imports.setdefault(written, {})[path] = line
        if inside:
            break
    return imports
