"""Finds what a change did to imports. It runs for every commit, so it only compares stored rows."""

from __future__ import annotations

from posixpath import basename
from typing import NamedTuple

from repotector.atlas.atlas import Atlas
from repotector.gates.gate import JudgedChange
from repotector.languages.facts import IMPLICIT, Import, Link

_NAMING_MANIFESTS = (
    *("package.json", "pyproject.toml", "setup.cfg", "setup.py", "Cargo.toml", "go.mod", "go.work"),
    *("pom.xml", "settings.gradle", "settings.gradle.kts"),
)
_OTHER_SETTINGS = ("pytest.ini", "tox.ini", "pnpm-workspace.yaml", "lerna.json", "import_map.json")

Dropped = dict[str, dict[str, list[Link]]]
"""By specifier and then by importer, the links that a parent has and the change has not."""


class DeadEnd(NamedTuple):
    """An import, or a part of one, that leads to no file of the snapshot."""

    path: str
    found: Import
    expected: tuple[str, ...] = ()
    """The paths that would satisfy it. Empty if it was taken for a library's."""


def dropped_links(parent: Atlas, atlas: Atlas) -> Dropped:
    """The links that the change took away, except for uses of a bare name within one package."""
    dropped: Dropped = {}
    now = atlas.resolutions(parent.reconsidered)
    for path, before in parent.resolutions(sorted(parent.reconsidered)).items():
        kept = {(link.specifier, link.binds) for link in now[path].links}
        for link in before.links:
            is_bare = link.flags & IMPLICIT and "." not in link.specifier
            if not is_bare and (link.specifier, link.binds) not in kept:
                dropped.setdefault(link.specifier, {}).setdefault(path, []).append(link)
    return dropped


def dropped_names(parent: Atlas, atlas: Atlas) -> dict[str, set[str]]:
    """For each file that has lost some, the names that importers could take from it."""
    dropped = {}
    for each in (parent, atlas):
        each.load_facts(parent.reconsidered)
    for path in sorted(parent.reconsidered):
        before, after = parent.facts(path), atlas.facts(path)
        if before and (names := before.bindings.keys() - (after.bindings if after else ())):
            dropped[path] = names
    return dropped


def changed_manifests(change: JudgedChange) -> list[str]:
    """The changed manifests that give names to a repository's own packages and modules."""
    paths = {path for parent in change.parents for path in parent.reconsidered}
    return sorted(path for path in paths if basename(path) in _NAMING_MANIFESTS)


def steers_imports(path: str) -> bool:
    """Whether the file names packages, aliases or source roots."""
    name = basename(path)
    is_config = name.startswith(("tsconfig", "jsconfig", "deno.")) and ".json" in name
    return is_config or name in _NAMING_MANIFESTS or name in _OTHER_SETTINGS


def new_dead_ends(change: JudgedChange) -> list[DeadEnd]:
    """The imports that lead to no file, and did not do so in any parent."""
    atlas = change.tree.atlas
    paths = sorted(set.intersection(*(parent.reconsidered for parent in change.parents)))
    before = [parent.resolutions(paths) for parent in change.parents]
    new: list[DeadEnd] = []
    for path, resolution in atlas.resolutions(paths).items():
        if all(each[path] != resolution for each in before):
            known = {_key(end) for parent in change.parents for end in _dead_ends(parent, path)}
            new += (end for end in _dead_ends(atlas, path) if _key(end) not in known)
    return new


def _key(end: DeadEnd) -> tuple[str, tuple[str, ...]]:
    return end.found.specifier, end.expected


def _dead_ends(atlas: Atlas, path: str) -> list[DeadEnd]:
    resolution, facts = atlas.resolution(path), atlas.facts(path)
    ends = [
        DeadEnd(path, Import(each.specifier, each.line, each.flags), each.expected)
        for each in resolution.unresolved
        if each.expected
    ]
    libraries = tuple(name + mark for name, _ in resolution.external for mark in "./")
    linked = {link.specifier for link in resolution.links}
    ends += (
        DeadEnd(path, found)
        for found in (facts.imports if facts else ())
        if f"{found.specifier}.".startswith(libraries) and found.specifier not in linked
    )
    # A name that a Python package does not bind may be a module in its folder.
    for link in resolution.links:
        if link.names and basename(link.target) == "__init__.py":
            package = atlas.facts(link.target)
            found = Import(link.specifier, link.line, link.flags)
            for name, _ in link.names:
                if package and name.isidentifier() and name not in package.bindings:
                    stem = link.target.removesuffix("__init__.py") + name
                    ends.append(DeadEnd(path, found, (f"{stem}.py", f"{stem}/__init__.py")))
    return ends
