"""Every import between two files of the repository."""

from __future__ import annotations

from typing import Any, NamedTuple

from repotector.atlas.gaps import gap_reasons
from repotector.base.text import count, show_path
from repotector.languages.facts import DEFERRED, TYPE_ONLY, flag_names
from repotector.workspace.workspace import Workspace


class Edge(NamedTuple):
    importer: str
    imported: str
    flags: int

    @property
    def is_weak(self) -> bool:
        return bool(self.flags & (TYPE_ONLY | DEFERRED))


class Graph(NamedTuple):
    edges: list[Edge]
    incomplete: list[str]
    form: str

    def text(self) -> str:
        if self.form == "dot":
            return self._dot()
        if self.form == "mermaid":
            return self._mermaid()
        lines = [f"{show_path(edge.importer)} -> {show_path(edge.imported)}" for edge in self.edges]
        notes = (f"incomplete: {reason}" for reason in self.incomplete)
        return "\n".join([*lines, count(len(lines), "edge"), *notes])

    def _dot(self) -> str:
        def node(path: str) -> str:
            return '"' + show_path(path).replace("\\", "\\\\").replace('"', '\\"') + '"'

        lines = []
        for edge in self.edges:
            style = " [style=dashed]" if edge.is_weak else ""
            lines.append(f"  {node(edge.importer)} -> {node(edge.imported)}{style};")
        return "\n".join(["digraph atlas {", "  rankdir=LR;", *lines, "}"])

    def _mermaid(self) -> str:
        def label(path: str) -> str:
            return "".join(c if c.isalnum() or c in "/._- " else f"#{ord(c)};" for c in path)

        paths = sorted({path for edge in self.edges for path in edge[:2]})
        ids = {path: f"n{number}" for number, path in enumerate(paths)}
        nodes = (f'  {ids[path]}["{label(show_path(path))}"]' for path in paths)
        arrows = (
            f"  {ids[edge.importer]} {'-.->' if edge.is_weak else '-->'} {ids[edge.imported]}"
            for edge in self.edges
        )
        return "\n".join(["flowchart LR", *nodes, *arrows])

    def data(self) -> dict[str, Any]:
        edges = [{"from": a, "to": b, "flags": flag_names(flags)} for a, b, flags in self.edges]
        return {"edges": edges, "incomplete": self.incomplete}


def graph(workspace: Workspace, form: str = "text") -> Graph:
    atlas, excluded = workspace.atlas, workspace.intent.excluded
    edges = [
        Edge(importer, imported, flags)
        for imported, importers in atlas.importers_of().items()
        for importer, flags in importers.items()
        if imported not in excluded and importer not in excluded
    ]
    return Graph(sorted(edges), gap_reasons(atlas), form)
