"""The bounded contexts as a layered diagram: who imports whom, and where that is forbidden."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Any

from repotector.gates.builtin import boundaries
from repotector.gates.contexts import Contexts
from repotector.operations.gates.uncommitted import judge_worktree
from repotector.workspace.workspace import Workspace

Pair = tuple[str, str]


def contexts(workspace: Workspace) -> dict[str, Any]:
    known, atlas = Contexts(workspace.intent), workspace.atlas
    if not known.by_name:
        return {"contexts": [], "edges": []}
    findings = _findings(workspace)
    imports: Counter[Pair] = Counter()
    violations: defaultdict[Pair, list[dict[str, Any]]] = defaultdict(list)
    for path, resolution in atlas.resolutions().items():
        home = known.home_of(path)
        for target, line in sorted({(link.target, link.line) for link in resolution.links}):
            if home and (foreign := known.home_of(target)) and foreign != home:
                imports[home, foreign] += 1
                if (path, line) in findings and foreign not in (known.allowed_in(path) or ()):
                    violations[home, foreign].append(findings.pop((path, line)))
    layers, needed = _layered(known.by_name, imports.keys() - violations.keys())
    sizes = Counter(known.home_of(file.path) for file in atlas.files())
    return {
        "contexts": [
            {
                "name": name,
                "files": sizes[name],
                "layer": layers[name],
                "mayImport": context["mayImport"],
            }
            for name, context in known.by_name.items()
        ],
        "edges": [
            {
                "from": home,
                "to": foreign,
                "imports": number,
                "implied": (home, foreign) not in needed,
                "violations": violations.get((home, foreign), []),
            }
            for (home, foreign), number in sorted(imports.items())
        ],
    }


def _findings(workspace: Workspace) -> dict[tuple[str, int], dict[str, Any]]:
    """What the boundaries gate finds, by file and line."""
    verdict = judge_worktree(workspace).verdict
    return {
        (finding.path, finding.line): {**finding.data(), "isNew": finding not in verdict.debt}
        for finding in (*verdict.regressions, *verdict.warnings, *verdict.debt)
        if finding.gate == boundaries.NAME
    }


def _layered(names: Iterable[str], edges: set[Pair]) -> tuple[dict[str, int], set[Pair]]:
    """Each context's row, importers on top, and the edges that no longer path implies."""
    import networkx

    graph: networkx.DiGraph[str] = networkx.DiGraph(sorted(edges))
    graph.add_nodes_from(names)
    cycles = networkx.condensation(graph)
    cycle_of = cycles.graph["mapping"]
    reduced = networkx.transitive_reduction(cycles)
    generations = enumerate(networkx.topological_generations(cycles))
    rows = {cycle: row for row, generation in generations for cycle in generation}
    needed = {
        (one, other)
        for one, other in edges
        if cycle_of[one] == cycle_of[other] or reduced.has_edge(cycle_of[one], cycle_of[other])
    }
    return {name: rows[cycle] for name, cycle in cycle_of.items()}, needed
