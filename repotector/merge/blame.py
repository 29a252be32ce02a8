"""Says what each side did to bring about a finding that neither has alone."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from repotector.atlas.atlas import Atlas
from repotector.atlas.names import MISSING, origin_of
from repotector.base.text import count, one_line, show_path
from repotector.gates.finding import Finding
from repotector.intent.intent import INTENT_PATH
from repotector.languages.facts import DEFERRED, STAR, TYPE_ONLY
from repotector.merge.parties import Party

_MOST_WALKED = 5000
_NOT_AT_LOAD = TYPE_ONLY | DEFERRED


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


def blame(finding: Finding, merged: Atlas, ours: Party, theirs: Party) -> Blamed:
    explain = _EXPLAINERS.get(finding.gate)
    for one, other in ((ours, theirs), (theirs, ours)):
        if explain and (deeds := next(explain(finding, merged, one, other), None)):
            return Blamed(finding, deeds)
    return Blamed(finding, (_edit(finding, ours), _edit(finding, theirs)))


def _broken_import(finding: Finding, merged: Atlas, remover: Party, user: Party) -> Deeds:
    """Find the import as `user` wrote it, where it still leads somewhere."""
    links = user.atlas.resolution(user.own_path(finding.path, remover)).links
    now = merged.resolution(finding.path)
    lost = {each.specifier for each in now.unresolved if each.line == finding.line}
    kept = {link.specifier: link.target for link in now.links if link.line == finding.line}
    taken = [(link, name) for link in links for name, _ in link.names if name != STAR]
    # One line may take several missing names, and the finding is about one of them.
    taken.sort(key=lambda pair: (not finding.subject.endswith(pair[1]), -len(pair[1])))
    for link, name in taken:
        if (
            link.specifier in kept
            and origin_of(merged, kept[link.specifier], name).status == MISSING
        ):
            origin = origin_of(user.atlas, link.target, name)
            if origin.status != MISSING:
                home = origin.path if origin.path in remover.changes else link.target
                removed = f"removed `{one_line(name)}` from {show_path(home)}"
                yield Deed(remover.name, removed), Deed(user.name, "now imports it")
    for link in links:
        if link.specifier in lost or link.specifier in kept:
            if merged.file(link.target) is None:
                yield (
                    Deed(remover.name, _fate(link.target, remover)),
                    Deed(user.name, "now imports it"),
                )
            elif link.specifier in lost and finding.path in remover.moved_from:
                moved = _fate(remover.moved_from[finding.path], remover)
                added = f"added its import of `{one_line(link.specifier)}`"
                yield Deed(remover.name, moved), Deed(user.name, added)


def _cycle(finding: Finding, merged: Atlas, one: Party, other: Party) -> Deeds:
    links = merged.resolution(finding.path).links
    for link in (link for link in links if link.line == finding.line):
        chain = [finding.path, *_shortest_chain(merged, link.target, finding.path)]
        edges = list(pairwise(chain))
        first, second = _added_edge(edges, one, other), _added_edge(edges, other, one)
        if first and second:
            yield first, second


def _boundary(finding: Finding, merged: Atlas, mover: Party, user: Party) -> Deeds:
    for link in merged.resolution(finding.path).links:
        if link.line == finding.line:
            added = _added_edge([(finding.path, link.target)], user, mover)
            moved = [path for path in (link.target, finding.path) if path in mover.moved_from]
            if added and moved:
                yield Deed(mover.name, _fate(mover.moved_from[moved[0]], mover)), added
            elif added:
                yield _edit(finding, mover), added


def _size(finding: Finding, merged: Atlas, one: Party, other: Party) -> Deeds:
    deeds = []
    for party, rival in ((one, other), (other, one)):
        path = party.own_path(finding.path, rival)
        now, before = party.atlas.file(path), party.base.file(party.moved_from.get(path, path))
        if now and (growth := now.lines - (before.lines if before else 0)) > 0:
            deeds.append(Deed(party.name, f"added {count(growth, 'line')}"))
        else:
            deeds.append(_edit(finding, party))
    yield deeds[0], deeds[1]


_EXPLAINERS = {
    "broken-imports": _broken_import,
    "cycles": _cycle,
    "boundaries": _boundary,
    "line-budget": _size,
}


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


def _shortest_chain(atlas: Atlas, start: str, goal: str) -> list[str]:
    """The files from `start` to `goal`, along imports. Empty if there is no way."""
    following = {goal: ""}
    frontier = [goal]
    while frontier and start not in following and len(following) < _MOST_WALKED:
        reached = atlas.importers_of(frontier)
        frontier = []
        for path, importers in reached.items():
            for importer in importers:
                if importer not in following and not importers[importer] & _NOT_AT_LOAD:
                    following[importer] = path
                    frontier.append(importer)
    chain = [start] if start in following else []
    while chain and following[chain[-1]]:
        chain.append(following[chain[-1]])
    return chain


def _fate(path: str, party: Party) -> str:
    if path in party.moved_to:
        return f"moved {show_path(path)} to {show_path(party.moved_to[path])}"
    old, new = party.changes.get(path, (True, True))
    return f"{'deleted' if not new else 'changed' if old else 'added'} {show_path(path)}"


def _edit(finding: Finding, party: Party) -> Deed:
    """Where nothing more exact is known: the side's change that lies nearest to the finding."""
    imported = [link.target for link in party.base.resolution(finding.path).links]
    nearest = (finding.path, INTENT_PATH, *imported, *party.changes)
    path = next((path for path in nearest if path in party.changes), None)
    return Deed(party.name, _fate(party.moved_from.get(path, path), party) if path else "is behind")
