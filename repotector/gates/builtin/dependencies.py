"""A package that is still imported stays in its manifest, and a newly imported one is in one.

No manifest is read unless one changed, or the change imports a package that nothing did before.
"""

from __future__ import annotations

from collections.abc import Iterator

from repotector.atlas.atlas import Atlas
from repotector.atlas.file_view import FileView
from repotector.gates.finding import Finding
from repotector.gates.gate import ChangeGate, JudgedChange, JudgedTree
from repotector.git.snapshot import Snapshot
from repotector.languages.dependency_files import dependency_family, may_declare_dependencies
from repotector.languages.registry import family_of


def find(change: JudgedChange) -> Iterator[Finding]:
    found: dict[tuple[str, str], Finding] = {}
    for parent in change.parents:
        if any(map(may_declare_dependencies, parent.reconsidered)):
            from repotector.gates.dependencies.dropped import dropped

            others = [each for each in change.parents if each is not parent]
            before = FileView.of_parent(change.tree.atlas, parent)
            found |= {
                (each.path, each.subject): each for each in dropped(change.tree, before, others)
            }
    yield from found.values()
    sources = [
        path for path in change.changes if dependency_family(path) and change.tree.guards(path)
    ]
    if new_names := {path: names for path in sources if (names := _new_names(change, path))}:
        from repotector.gates.dependencies.undeclared import undeclared

        reported = {(each.path, each.line) for each in found.values()}
        yield from (f for f in undeclared(change, new_names) if (f.path, f.line) not in reported)


def since(tree: JudgedTree, earlier: Snapshot) -> Iterator[Finding]:
    before = FileView.of_snapshot(tree.atlas, earlier)
    if any(map(may_declare_dependencies, before.differing)):
        from repotector.gates.dependencies.dropped import dropped

        yield from dropped(tree, before)


def _new_names(change: JudgedChange, path: str) -> set[str]:
    """The packages that the file imports, and that no file of any parent did."""
    names, family = _outside_names(change.tree.atlas, path), family_of(path)
    for parent in change.parents:
        names = {name for name in names if (family, name) not in parent.libraries}
        names -= _outside_names(parent, path) if names else set()
    return names


def _outside_names(atlas: Atlas, path: str) -> set[str]:
    if path.endswith(".rs") and (facts := atlas.facts(path)):
        from repotector.languages.outside_imports import outside_imports

        # Without a `use`, a first word may as well be a primitive type or a tool's attribute.
        used = facts._replace(extra={})
        return {each.specifier for each in outside_imports("rust", used, atlas.resolution(path))}
    return {name for name, _ in atlas.resolution(path).external}


GATE = ChangeGate(find, since=since)
