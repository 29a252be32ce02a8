"""Says what each side did to bring about a finding that neither has alone."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain, pairwise
from typing import NamedTuple

from repotector.atlas.atlas import Atlas
from repotector.atlas.file_view import REMOVED, FileView
from repotector.base.text import count, one_line, show_path
from repotector.gates.finding import Finding
from repotector.gates.import_cycles import Graph, cycles_through, shortest_cycle
from repotector.intent import INTENT_PATH
from repotector.merge.parties import Party
from repotector.symbols.names import MISSING, origin_of


class Action(NamedTuple):
    """What one side did: for example, `who` is `main` and `did` is `deleted a.py`."""

    who: str
    did: str


class ExplainedFinding(NamedTuple):
    """A finding, with the part that each side had in it."""

    finding: Finding
    actions: tuple[Action, Action]

    @property
    def explanation(self) -> str:
        return ", ".join(f"{who} {did}" for who, did in self.actions)


Explanations = Iterator[tuple[Action, Action]]


def blame(
    findings: list[Finding], merged: Atlas, ours: Party, theirs: Party
) -> list[ExplainedFinding]:
    """Each finding with the most exact explanation that fits it."""
    cycles = cycles_through(merged, [each.path for each in findings if each.gate == "cycles"])
    explainers: dict[str, Callable[[Finding, Party, Party], Explanations]] = {
        "broken-imports": partial(_broken_import, merged),
        "broken-references": partial(_broken_reference, merged),
        "dependencies": _dropped_package,
        "cycles": partial(_cycle, cycles),
        "boundaries": partial(_boundary, merged),
        "line-budget": _size,
    }
    explained = []
    for finding in findings:
        explain = explainers.get(finding.gate, _nearest_edits)
        ways = explain(finding, ours, theirs), explain(finding, theirs, ours)
        explained.append(
            ExplainedFinding(finding, next(chain(*ways, _nearest_edits(finding, ours, theirs))))
        )
    return explained


def _broken_import(merged: Atlas, finding: Finding, remover: Party, user: Party) -> Explanations:
    """Explanations in which `remover` took away something that `user` imports.

    The import is looked up in the tree of `user`, where it still resolves.
    """
    facts = merged.facts(finding.path)
    imports = facts.imports if facts else ()
    written = {each.specifier for each in imports if each.line == finding.line}
    links = user.atlas.resolution(user.own_path(finding.path, remover)).links
    imports_it = Action(user.name, "now imports it")
    # A missing file's subject is its stem, which is often the imported name too: `Button`.
    is_about_a_name = finding.rule != "missing-file"
    for link in (link for link in links if link.specifier in written):
        if merged.file(link.target) is None:
            yield Action(remover.name, _what_happened(link.target, remover)), imports_it
        elif is_about_a_name and any(name == finding.subject for name, _ in link.names):
            origin = origin_of(user.atlas, link.target, finding.subject)
            places = (link.target, origin.path, *finding.causes)
            homes = [path for path in places if path in remover.changes]
            if origin.status != MISSING and homes:
                removed = f"removed `{one_line(finding.subject)}` from {show_path(homes[0])}"
                yield Action(remover.name, removed), imports_it
        elif finding.path in remover.moved_from:
            moved = _what_happened(remover.moved_from[finding.path], remover)
            added = f"added its import of `{one_line(link.specifier)}`"
            yield Action(remover.name, moved), Action(user.name, added)


def _broken_reference(merged: Atlas, finding: Finding, changer: Party, user: Party) -> Explanations:
    """The user is the side that wrote the finding's line. The other changed what it relies on."""
    line = (merged.text(finding.path) or "").splitlines()[finding.line - 1 : finding.line]
    path = user.own_path(finding.path, changer)
    now = (user.atlas.text(path) or "").splitlines()
    before = (user.base.text(user.moved_from.get(path, path)) or "").splitlines()
    if not line or now.count(line[0]) <= before.count(line[0]):
        return
    name = f"`{one_line(finding.subject)}`"
    home = next((show_path(each) for each in finding.causes if each in changer.changes), None)
    if finding.rule == "duplicate":
        yield Action(changer.name, f"added {name}"), Action(user.name, "added it too")
    elif home and finding.rule == "not-implemented":
        yield Action(changer.name, f"changed {home}"), Action(user.name, f"added {name}")
    elif home:
        did = f"changed {name} in" if finding.rule == "wrong-arguments" else f"removed {name} from"
        yield Action(changer.name, f"{did} {home}"), Action(user.name, "added a use of it")


def _dropped_package(finding: Finding, remover: Party, user: Party) -> Explanations:
    manifests = [path for path in finding.causes if path in remover.changes]
    if not manifests or finding.path not in user.changes:
        return
    from repotector.atlas.dependencies import changed_dependencies

    base = FileView.of_snapshot(remover.atlas, remover.base.snapshot)
    for each in changed_dependencies(base, FileView(remover.atlas)):
        if (each.manifest, each.name, each.change) == (manifests[0], finding.subject, REMOVED):
            removed = f"removed `{one_line(each.name)}` from {show_path(each.manifest)}"
            yield Action(remover.name, removed), Action(user.name, "now uses it")


def _cycle(cycles: Graph, finding: Finding, one: Party, other: Party) -> Explanations:
    edges = sorted(pairwise(shortest_cycle(cycles, finding.path)))
    first, second = _added_edge(edges, one, other), _added_edge(edges, other, one)
    if first and second:
        yield first, second


def _boundary(merged: Atlas, finding: Finding, mover: Party, user: Party) -> Explanations:
    for link in merged.resolution(finding.path).links:
        if link.line == finding.line:
            added = _added_edge([(finding.path, link.target)], user, mover)
            moved = [path for path in (link.target, finding.path) if path in mover.moved_from]
            if added and moved:
                yield Action(mover.name, _what_happened(mover.moved_from[moved[0]], mover)), added
            elif added:
                yield _nearest_edit(finding, mover), added


def _size(finding: Finding, one: Party, other: Party) -> Explanations:
    yield _growth(finding, one, other), _growth(finding, other, one)


def _growth(finding: Finding, party: Party, other: Party) -> Action:
    path = party.own_path(finding.path, other)
    now, before = party.atlas.file(path), party.base.file(party.moved_from.get(path, path))
    added = (now.lines if now else 0) - (before.lines if before else 0)
    if added > 0:
        return Action(party.name, f"added {count(added, 'line')}")
    return _nearest_edit(finding, party)


def _nearest_edits(finding: Finding, one: Party, other: Party) -> Explanations:
    yield _nearest_edit(finding, one), _nearest_edit(finding, other)


def _added_edge(edges: list[tuple[str, str]], party: Party, other: Party) -> Action | None:
    """The first of these imports of the merge that `party` has and `other` lacks."""
    for edge in edges:
        source, target = (party.own_path(path, other) for path in edge)
        their_source, their_target = (other.own_path(path, party) for path in edge)
        flags = party.atlas.importers(target).get(source)
        their_flags = other.atlas.importers(their_target).get(their_source)
        if flags is not None and flags != their_flags and source in party.changes:
            return Action(party.name, f"made {show_path(source)} import {show_path(target)}")
    return None


def _what_happened(path: str, party: Party) -> str:
    if path in party.moved_to:
        return f"moved {show_path(path)} to {show_path(party.moved_to[path])}"
    change = party.changes.get(path)
    if change and not change.new:
        return f"deleted {show_path(path)}"
    if change and not change.old:
        return f"added {show_path(path)}"
    return f"changed {show_path(path)}"


def _nearest_edit(finding: Finding, party: Party) -> Action:
    """The side's change that lies nearest to the finding, for when nothing more exact is known."""
    imported = [link.target for link in party.base.resolution(finding.path).links]
    nearest = (finding.path, *finding.causes, INTENT_PATH, *imported, *party.changes)
    path = next((path for path in nearest if path in party.changes), None)
    if path is None:
        return Action(party.name, "is behind")
    return Action(party.name, _what_happened(party.moved_from.get(path, path), party))
