"""The repository on one screen."""

from __future__ import annotations

from collections import Counter
from typing import Any, NamedTuple

from repotector.atlas.classify import SOURCE
from repotector.atlas.stack import Stack, stack_of
from repotector.base.text import count, one_line, show_path
from repotector.operations.workspace import Workspace

_MOST_AREAS, _MOST_HUBS = 12, 5


class CityMap(NamedTuple):
    name: str
    files: int
    stack: Stack
    areas: list[tuple[str, int]]
    hubs: list[tuple[str, int]]

    def text(self) -> str:
        return "\n".join(
            [
                f"{one_line(self.name, 60)}: {count(self.files, 'file')}; {self.stack.text()}",
                "Areas:",
                *(f"  {show_path(path)}  {count(files, 'file')}" for path, files in self.areas),
                "Most imported:",
                *(f"  {show_path(path)}  {count(users, 'importer')}" for path, users in self.hubs),
            ]
        )

    def data(self) -> dict[str, Any]:
        return {
            "domain": self.name,
            "files": self.files,
            "stack": self.stack.data(),
            "areas": [{"path": path, "files": files} for path, files in self.areas],
            "hubs": [{"path": path, "importers": users} for path, users in self.hubs],
        }


def city_map(workspace: Workspace) -> CityMap:
    atlas, excluded = workspace.atlas, workspace.intent.excluded
    source = [f.path for f in atlas.files() if f.kind == SOURCE and f.path not in excluded]
    areas = Counter("/".join(path.split("/")[:-1][:2]) or "." for path in source)
    importers = atlas.importers_of(source)
    hubs = Counter({path: len(each) for path, each in importers.items() if each})
    return CityMap(
        workspace.name,
        atlas.file_count,
        stack_of(atlas),
        areas.most_common(_MOST_AREAS),
        hubs.most_common(_MOST_HUBS),
    )
