"""Says what each side did to bring about a finding that neither has alone."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain, pairwise
from typing import NamedTuple

from repotector.atlas.atlas import Atlas
from repotector.atlas.names import MISSING, origin_of
from repotector.base.text import count, one_line, show_path
from repotector.gates.finding import Finding
from repotector.gates.import_cycles import Graph, cycles_through, shortest_cycle
from repotector.intent.intent import INTENT_PATH
from repotector.merge.parties import Party


class Deed(NamedTuple):
    who: str
    did: str


class Blamed(NamedTuple):
    finding: Finding
    deeds: tuple[Deed, Deed]

    @property
    def story(self) -> str:
        return ", ".join(f"{who} {did}" for who, did in self.deeds)


Deeds = Iterator[tuple[Deed, Deed]]


def blame(findings: list[Finding], merged: Atlas, ours: Party, theirs: Party) -> list[Blamed]:
    rings = cycles_through(merged, [each.path for each in findings if each.gate == "cycles"])
    explainers: dict[str, Callable[[Finding, Party, Party], Deeds]] = {
        "broken-imports": partial(_broken_import, merged),
        "cycles": partial(_cycle, rings),
        "boundaries": partial(_boundary, merged),
        "line-budget": _size,
    }
    blamed = []
    for finding in findings:
        explain = explainers.get(finding.gate, _edits)
        ways = explain(finding, ours, theirs), explain(finding, theirs, ours)
        blamed.append(Blamed(finding, next(chain(*ways, _edits(finding, ours, theirs)))))
    return blamed


def _broken_import(merged: Atlas, finding: Finding, remover: Party, user: Party) -> Deeds:
    """Find the import as `user` wrote it, where it still leads somewhere."""
    facts = merged.facts(finding.path)
    written = (
        {each.specifier for each in facts.imports if each.line == finding.line} if facts else ()
    )
    links = user.atlas.resolution(user.own_path(finding.path, remover)).links
    imports_it = Deed(user.name, "now imports it")
    for link in (link for link in links if link.specifier in written):
        if merged.file(link.target) is None:
            yield Deed(remover.name, _fate(link.target, remover)), imports_it
        elif any(name == finding.subject for name, _ in link.names):
            origin = origin_of(user.atlas, link.target, finding.subject)
            homes = [path for path in (link.target, origin.path) if path in remover.changes]
            homes += [path for path in finding.causes if path in remover.changes]
            if origin.status != MISSING and homes:
                removed = f"removed `{one_line(finding.subject)}` from {show_path(homes[0])}"
                yield Deed(remover.name, removed), imports_it
        elif finding.path in remover.moved_from:
            moved = _fate(remover.moved_from[finding.path], remover)
            added = f"added its import of `{one_line(link.specifier)}`"
            yield Deed(remover.name, moved), Deed(user.name, added)


def _cycle(rings: Graph, finding: Finding, one: Party, other: Party) -> Deeds:
    edges = sorted(pairwise(shortest_cycle(rings, finding.path)))
    first, second = _added_edge(edges, one, other), _added_edge(edges, other, one)
    if first and second:
        yield first, second


def _boundary(merged: Atlas, finding: Finding, mover: Party, user: Party) -> Deeds:
    for link in merged.resolution(finding.path).links:
        if link.line == finding.line:
            added = _added_edge([(finding.path, link.target)], user, mover)
            moved = [path for path in (link.target, finding.path) if path in mover.moved_from]
            if added and moved:
                yield Deed(mover.name, _fate(mover.moved_from[moved[0]], mover)), added
            elif added:
                yield _edit(finding, mover), added


def _size(finding: Finding, one: Party, other: Party) -> Deeds:
    deeds = []
    for party, rival in ((one, other), (other, one)):
        path = party.own_path(finding.path, rival)
        now, before = party.atlas.file(path), party.base.file(party.moved_from.get(path, path))
        if now and (growth := now.lines - (before.lines if before else 0)) > 0:
            deeds.append(Deed(party.name, f"added {count(growth, 'line')}"))
        else:
            deeds.append(_edit(finding, party))
    yield deeds[0], deeds[1]


def _edits(finding: Finding, one: Party, other: Party) -> Deeds:
    yield _edit(finding, one), _edit(finding, other)


def _added_edge(edges: list[tuple[str, str]], party: Party, other: Party) -> Deed | None:
    """The first of these imports of the merge that `party` has and `other` lacks."""
    for edge in edges:
        source, target = (party.own_path(path, other) for path in edge)
        their_source, their_target = (other.own_path(path, party) for path in edge)
        flags = party.atlas.importers(target).get(source)
        their_flags = other.atlas.importers(their_target).get(their_source)
        if flags is not None and flags != their_flags and source in party.changes:
            return Deed(party.name, f"made {show_path(source)} import {show_path(target)}")
    return None


def _fate(path: str, party: Party) -> str:
    if path in party.moved_to:
        return f"moved {show_path(path)} to {show_path(party.moved_to[path])}"
    old, new = party.changes.get(path, (True, True))
    return f"{'deleted' if not new else 'changed' if old else 'added'} {show_path(path)}"


def _edit(finding: Finding, party: Party) -> Deed:
    """Where nothing more exact is known: the side's change that lies nearest to the finding."""
    imported = [link.target for link in party.base.resolution(finding.path).links]
    nearest = (finding.path, *finding.causes, INTENT_PATH, *imported, *party.changes)
    path = next((path for path in nearest if path in party.changes), None)
    return Deed(party.name, _fate(party.moved_from.get(path, path), party) if path else "is behind")
