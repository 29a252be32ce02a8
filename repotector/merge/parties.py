"""What one side of a merge did since the base."""

from __future__ import annotations

from functools import cached_property

from repotector.atlas.atlas import Atlas
from repotector.atlas.store import AtlasStore
from repotector.git.renames import find_renames
from repotector.git.snapshot import Changes, Snapshot, diff
from repotector.languages.facts import PARSED


class Party:
    def __init__(self, name: str, store: AtlasStore, merged: Atlas, commit: str, base: str) -> None:
        self.name = name
        self._store = store
        self._merged = merged
        self._before, self._after = Snapshot(base), Snapshot(commit)

    @cached_property
    def atlas(self) -> Atlas:
        return self._store.derive(self._merged, self._after)

    @cached_property
    def base(self) -> Atlas:
        return self._store.derive(self.atlas, self._before)

    @cached_property
    def changes(self) -> Changes:
        return diff(self._merged.repo, self._before, self._after)

    @cached_property
    def moved_from(self) -> dict[str, str]:
        """Each path that this side moved a file to, with the old one."""
        if all(new for _, new in self.changes.values()):
            return {}
        return find_renames(self._merged.repo, self._before, self._after)

    @cached_property
    def moved_to(self) -> dict[str, str]:
        return {old: new for new, old in self.moved_from.items()}

    @cached_property
    def texts(self) -> dict[str, str]:
        """The text of each code file that this side added or changed."""
        files = (file for file in self.atlas.files(self.changes) if file.state == PARSED)
        return {file.path: self.atlas.text(file.path) or "" for file in files}

    def own_path(self, path: str, other: Party) -> str:
        """What this side calls a file of the merge, which `other` may have moved."""
        return path if self.atlas.file(path) else other.moved_from.get(path, path)

    @property
    def unread_code(self) -> list[str]:
        gaps = self._merged.gaps
        unparsed = {path for path, (why, _) in gaps.items() if why}
        return [path for path in self.changes if path in unparsed]
