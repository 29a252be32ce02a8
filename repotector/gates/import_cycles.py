"""Cycles of load-time imports, found by walking the stored edges from the files in question."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping

from repotector.atlas.atlas import Atlas
from repotector.languages.facts import DEFERRED, IMPLICIT, TYPE_ONLY

Graph = Mapping[str, Iterable[str]]

_NOT_AT_LOAD = TYPE_ONLY | DEFERRED | IMPLICIT
# These are compiled whole or load a file at first use, so a cycle is usual and harmless.
_NEVER_LOADED = (".rs", ".java", ".kt", ".kts", ".scala", ".cs", ".php", ".rb", ".ex", ".exs")


def load_time_imports(atlas: Atlas, paths: Iterable[str] | None) -> dict[str, dict[str, int]]:
    """For each file, the files that it loads, each with the line of the first import."""
    return {
        path: {
            link.target: link.line
            for link in reversed(resolution.links)
            if not link.flags & _NOT_AT_LOAD and not link.target.endswith(_NEVER_LOADED)
        }
        for path, resolution in atlas.resolutions(paths).items()
    }


def cycles_through(atlas: Atlas, paths: Iterable[str] | None) -> dict[str, dict[str, int]]:
    """Every file that shares a cycle with one of `paths`, with its imports within the cycle."""
    if paths is not None:
        imported = atlas.importers_of(paths).items()
        paths = {path for path, importers in imported if importers}  # No other can be in a cycle.
    graph = load_time_imports(atlas, paths)
    starts = set(graph)
    fresh = graph
    while wanted := {target for targets in fresh.values() for target in targets} - graph.keys():
        fresh = load_time_imports(atlas, wanted)
        graph |= fresh
    return {
        path: {target: line for target, line in graph[path].items() if target in group}
        for group in _strong_components(graph)
        if len(group) > 1 and not starts.isdisjoint(group)
        for path in group
    }


def shortest_cycle(graph: Graph, start: str) -> list[str]:
    """The files of the cycle, with `start` at both ends. `start` must be in one."""
    reached_from, queue = {start: start}, [start]
    for path in queue:
        if start in graph[path] and path != start:
            cycle = [start, path]
            while cycle[-1] != start:
                cycle.append(reached_from[cycle[-1]])
            return cycle[::-1]
        fresh = sorted(target for target in graph[path] if target not in reached_from)
        reached_from |= dict.fromkeys(fresh, path)
        queue += fresh
    raise ValueError(f"{start!r} is in no cycle")


def _strong_components(graph: Graph) -> Iterator[set[str]]:
    """The graph's strongly connected components, by Kosaraju's algorithm.

    Importing networkx for this would double the time of a commit hook.
    """
    importers = defaultdict(list)
    for path, targets in graph.items():
        for target in targets:
            importers[target].append(path)
    placed: set[str] = set()
    for leader in reversed(list(_finishing_order(graph, graph, set()))):
        if group := set(_finishing_order(importers, [leader], placed)):
            yield group


def _finishing_order(graph: Graph, starts: Iterable[str], seen: set[str]) -> Iterator[str]:
    """The files in depth-first order, each after all the files that it leads to."""
    trail: list[str] = []
    pending = [iter(starts)]
    while pending:
        path = next((each for each in pending[-1] if each not in seen), None)
        if path is not None:
            seen.add(path)
            trail.append(path)
            pending.append(iter(graph[path]))
        else:
            pending.pop()
            if trail:
                yield trail.pop()
