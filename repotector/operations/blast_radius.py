"""What a change could break."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

from repotector.atlas.atlas import Atlas
from repotector.atlas.blast import dependents, still_expecting
from repotector.atlas.classify import TEST
from repotector.atlas.gaps import gap_reasons
from repotector.base.errors import RepotectorError, did_you_mean
from repotector.base.files import is_own_path
from repotector.base.text import count, fitting, show_path, some
from repotector.git.snapshot import Snapshot
from repotector.operations.workspace import Workspace

_MOST_DEPENDENTS, _MOST_TESTS = 20, 10
_LIST_BUDGET = 1400


class Dependent(NamedTuple):
    path: str
    distance: int
    is_test: bool


class BlastRadius(NamedTuple):
    changed: list[str]
    dependents: list[Dependent]
    """Nearest first, and among equals the most imported."""
    incomplete: list[str]

    @property
    def tests(self) -> list[Dependent]:
        return [each for each in self.dependents if each.is_test]

    def text(self) -> str:
        if not self.changed:
            return "Nothing differs from HEAD. Name a file to see what depends on it."
        direct = sum(each.distance == 1 for each in self.dependents)
        total = f"{count(len(self.dependents), 'dependent')} ({direct:,} direct)"
        found = total if self.dependents else "no dependents" + " found" * bool(self.incomplete)
        code = [each for each in self.dependents if not each.is_test]
        return "\n".join(
            [
                f"{some(self.changed)}: {found}, {count(len(self.tests), 'test file')}",
                *(f"incomplete: {reason}" for reason in self.incomplete),
                *_listing("Code, by distance", code, _MOST_DEPENDENTS),
                *_listing("Tests, by distance", self.tests, _MOST_TESTS),
            ]
        )

    def data(self) -> dict[str, Any]:
        return {
            "changed": self.changed,
            "dependents": [{"path": d.path, "distance": d.distance} for d in self.dependents],
            "tests": [{"path": test.path} for test in self.tests],
            "incomplete": self.incomplete,
        }


def _listing(title: str, files: list[Dependent], limit: int) -> list[str]:
    rows = fitting([f"  {d.distance} {show_path(d.path)}" for d in files[:limit]], _LIST_BUDGET)
    more = f" ({len(rows)} of {len(files):,}; `repotector blast-radius --json` has all)"
    return [f"{title}{more * (len(rows) < len(files))}:", *rows] if files else []


def blast_radius(workspace: Workspace, paths: Sequence[str] = ()) -> BlastRadius:
    """For these files and folders, or else for all that differs from HEAD."""
    atlas = workspace.atlas
    uncommitted = [path for path in workspace.snapshot.changes if not is_own_path(path)]
    changed = _named_files(workspace, paths, uncommitted) if paths else uncommitted
    absent = {path for path in changed if atlas.file(path) is None}
    stranded = still_expecting(atlas, absent)
    unknown = sorted(absent.difference(uncommitted))
    if absent.intersection(uncommitted):
        # The importer of a deleted file may now pass for the user of a library of that name.
        committed = workspace.atlases.derive(atlas, Snapshot(workspace.repo.head))
        importers = {path for each in committed.importers_of(absent).values() for path in each}
        stranded |= {file.path for file in atlas.files(importers)}
    if unknown and not stranded and len(unknown) == len(changed):
        raise _not_found(atlas, unknown[0])

    distances = dependents(atlas, changed, stranded)
    excluded, importers_of = workspace.intent.excluded, atlas.importers
    reached = [
        Dependent(file.path, distances[file.path], file.kind == TEST)
        for file in atlas.files(distances)
        if file.path not in excluded
    ]
    reached.sort(key=lambda each: (each.distance, -len(importers_of(each.path)), each.path))
    incomplete = gap_reasons(atlas, changed) if changed else []
    if unknown:
        incomplete.insert(0, f"not in the repository, or ignored by git: {some(unknown)}")
    return BlastRadius(sorted(changed), reached, incomplete)


def _named_files(workspace: Workspace, given: Sequence[str], uncommitted: list[str]) -> list[str]:
    files: dict[str, None] = {}
    for path in map(workspace.relative, given):
        inside = [each for each in uncommitted if each.startswith(f"{path}/")]
        files.update(dict.fromkeys([*workspace.atlas.paths_under(path), *inside] or [path]))
    return list(files)


def _not_found(atlas: Atlas, path: str) -> RepotectorError:
    folder, _, name = path.rpartition("/")
    nearby = [f"{folder}/{child}".lstrip("/") for child in atlas.children(folder)]
    hint = did_you_mean(path, map(show_path, [*atlas.named(name)[:50], *nearby[:500]]))
    return RepotectorError(f"{show_path(path)} is not in the repository, or git ignores it", hint)
