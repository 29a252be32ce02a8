"""The dependencies that a snapshot's manifests declare, and how a change alters them."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

from repotector.atlas.file_view import ADDED, EDITED, REMOVED, FileView
from repotector.base.paths import ancestors, folder_of
from repotector.languages.dependencies import ecosystem_of, home_of
from repotector.languages.dependency_files import MANIFEST_NAMES
from repotector.languages.dependency_readers import Dependency


class ChangedDependency(NamedTuple):
    manifest: str
    name: str
    change: str
    """ADDED, REMOVED or EDITED."""
    before: tuple[Dependency, ...]
    now: tuple[Dependency, ...]
    """Each of its declarations in the manifest."""


def changed_dependencies(before: FileView, now: FileView) -> list[ChangedDependency]:
    """What differs between a view and the atlas that it is seen through.

    A manifest that does not parse on either side is left out.
    """
    changed = []
    for manifest in sorted(filter(ecosystem_of, before.differing)):
        old, new = (_by_name(view, manifest) for view in (before, now))
        if old is None or new is None:
            continue
        for name in sorted({*old, *new}):
            if old.get(name) != new.get(name):
                change = REMOVED if name not in new else EDITED if name in old else ADDED
                declarations = old.get(name, ()), new.get(name, ())
                changed.append(ChangedDependency(manifest, name, change, *declarations))
    return changed


def _by_name(view: FileView, manifest: str) -> dict[str, tuple[Dependency, ...]] | None:
    declared = _read(view, manifest)
    by_name: dict[str, list[Dependency]] = {}
    for each in declared or ():
        by_name.setdefault(each.name, []).append(each)
    return None if declared is None else {name: tuple(each) for name, each in by_name.items()}


def _read(view: FileView, manifest: str) -> list[Dependency] | None:
    """None for a manifest that is there and cannot be read."""
    ecosystem, text = ecosystem_of(manifest), view.text(manifest)
    if ecosystem is None or text is None or "\0" in text:
        return None if view.is_file(manifest) else []
    try:
        return ecosystem.dependencies(text)
    except ValueError:
        return None


class Declarations:
    """The manifests of one family of languages in one snapshot. Each is read once, when needed."""

    def __init__(self, view: FileView, family: str) -> None:
        self.view = view
        self.family = family
        self._read: dict[str, list[Dependency] | None] = {}

    @cached_property
    def by_home(self) -> dict[str, list[str]]:
        """The manifests, by the folder whose code they serve."""
        homes: dict[str, list[str]] = {}
        texts = ("*.txt", "*.in") if self.family == "python" else ()
        for path in (p for name in (*MANIFEST_NAMES, *texts) for p in self.view.named(name)):
            if (ecosystem := ecosystem_of(path)) and ecosystem.families[0] == self.family:
                homes.setdefault(home_of(path), []).append(path)
        return homes

    @property
    def manifests(self) -> list[str]:
        return [path for paths in self.by_home.values() for path in paths]

    def around(self, path: str) -> list[str]:
        """The manifests that serve a file, nearest first. Go and Cargo heed only the nearest."""
        found = [each for home in ancestors(folder_of(path)) for each in self.by_home.get(home, ())]
        return found[:1] if self.family in ("go", "rust") else found

    def of(self, manifest: str) -> list[Dependency] | None:
        """None if the manifest cannot be read."""
        if manifest not in self._read:
            self._read[manifest] = _read(self.view, manifest)
        return self._read[manifest]

    def declared(self, manifests: Iterable[str]) -> list[Dependency]:
        return [each for manifest in manifests for each in self.of(manifest) or ()]

    def suppliers(self, manifests: Iterable[str], library: str) -> list[tuple[str, Dependency]]:
        """The dependencies in these manifests that an import of the library may come from."""
        return [
            (manifest, each)
            for manifest in manifests
            if (ecosystem := ecosystem_of(manifest))
            for each in self.of(manifest) or ()
            if each.is_imported and ecosystem.supplies(each.name, library)
        ]
