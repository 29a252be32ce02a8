"""No file newly joins a cycle of load-time imports."""

from __future__ import annotations

from collections.abc import Iterator

from repotector.atlas.atlas import Atlas
from repotector.atlas.classify import GENERATED, VENDORED
from repotector.base.text import show_path
from repotector.gates.finding import Finding
from repotector.gates.gate import WARN, JudgedTree, Paths, StateGate
from repotector.gates.import_cycles import cycles_through, load_time_imports, shortest_cycle

_MOST_SHOWN = 30
_FIX = "move what both sides need into a new file, or import it where it is used"


def find(tree: JudgedTree, paths: Paths) -> Iterator[Finding]:
    graph = cycles_through(tree.atlas, paths)
    for file in tree.files(graph if paths is None else graph.keys() & paths):
        if file.kind not in (GENERATED, VENDORED):
            cycle = shortest_cycle(graph, file.path)
            shown = cycle if len(cycle) <= _MOST_SHOWN else [*cycle[:_MOST_SHOWN], "…"]
            message = f"in an import cycle: {' -> '.join(map(show_path, shown))}"
            line = graph[file.path][cycle[1]]
            yield Finding("cycles", "load-time", file.path, "", line, message, _FIX)


def affected_paths(one: Atlas, other: Atlas, reconsidered: set[str]) -> Paths:
    """The changed files, and every file in a cycle with one whose imports changed."""
    before, after = (load_time_imports(atlas, reconsidered) for atlas in (one, other))
    rewired = {path for path in reconsidered if before[path].keys() != after[path].keys()}
    return {*reconsidered, *cycles_through(one, rewired), *cycles_through(other, rewired)}


def suspects(earlier: Atlas, later: Atlas, reconsidered: set[str]) -> Paths:
    """The files that newly share a cycle with a file that gained an import."""
    before, after = (load_time_imports(atlas, reconsidered) for atlas in (earlier, later))
    importers = {path for path in reconsidered if after[path].keys() - before[path].keys()}
    joined = cycles_through(later, importers).keys()
    return joined - cycles_through(earlier, importers).keys() if joined else set()


GATE = StateGate(find, affected_paths, level=WARN, suspects=suspects)
