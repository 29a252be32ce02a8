"""The React, Vue and Svelte components of a repository."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from repotector.atlas.atlas import Atlas
from repotector.atlas.blob_cache import Scan
from repotector.atlas.classify import SOURCE
from repotector.atlas.files import File
from repotector.atlas.ledger import Ledger
from repotector.languages.extraction import PARSE_LIMIT
from repotector.languages.registry import extension_of
from repotector.languages.surface.components import components_in as read_components

_COMPONENTS = Scan("components", read_components, limit=PARSE_LIMIT)
_WITH_JSX = ("jsx", "tsx", "js", "mjs")
_WHOLE_FILES = ("vue", "svelte")

Found = Mapping[str, list[tuple[str, int, int]]]


class Component(NamedTuple):
    name: str
    path: str
    line: int
    end_line: int

    def data(self) -> dict[str, Any]:
        language = extension_of(self.path)
        framework = language if language in _WHOLE_FILES else "react"
        return {"name": self.name, "path": self.path, "line": self.line, "framework": framework}


def all_components(ledger: Ledger) -> list[Component]:
    return _listed(ledger.by_file("components", lambda files: _read(ledger.atlas, files)))


def components_in(atlas: Atlas, paths: Iterable[str]) -> list[Component]:
    return _listed(_read(atlas, atlas.files(paths)))


def _read(atlas: Atlas, files: list[File]) -> Found:
    source = [file for file in files if file.kind == SOURCE]
    whole = {f.path: [("", 1, f.lines)] for f in source if extension_of(f.path) in _WHOLE_FILES}
    with_jsx = {f.path: extension_of(f.path) for f in source if extension_of(f.path) in _WITH_JSX}
    return whole | atlas.scan(_COMPONENTS, with_jsx)


def _listed(found: Found) -> list[Component]:
    return [
        Component(name or _name_of_file(path), path, line, end_line)
        for path in sorted(found)
        for name, line, end_line in found[path]
    ]


def _name_of_file(path: str) -> str:
    *folders, stem = path.rpartition(".")[0].split("/")
    return folders[-1] if folders and stem in ("index", "page", "+page") else stem
