"""The files of an earlier snapshot, seen through the atlas of a later one."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from repotector.atlas.atlas import Atlas
from repotector.atlas.blob_cache import Scan
from repotector.base.text import decode
from repotector.git.repository import TooLargeError
from repotector.git.snapshot import Snapshot, diff

ADDED, REMOVED, EDITED = "added", "removed", "edited"


class FileView:
    """Lists and reads a snapshot's files. It is far cheaper than an atlas, as it has no imports."""

    def __init__(
        self, atlas: Atlas, snapshot: Snapshot | None = None, blobs: Mapping[str, str] | None = None
    ) -> None:
        """With only an atlas, the view is of the atlas's own snapshot."""
        self._atlas = atlas
        self._snapshot = snapshot or atlas.snapshot
        self.differing = blobs or {}
        """The blob id of each path that differs from the atlas. Empty for no regular file."""

    @classmethod
    def of_snapshot(cls, atlas: Atlas, earlier: Snapshot) -> FileView:
        changes = diff(atlas.repo, earlier, atlas.snapshot).items()
        blobs = {path: old.oid if old and old.is_file else "" for path, (old, _) in changes}
        return cls(atlas, earlier, blobs)

    @classmethod
    def of_parent(cls, atlas: Atlas, parent: Atlas) -> FileView:
        """`parent` was derived from `atlas`, so git need not be asked what differs."""
        now, then = (_blobs(each, parent.reconsidered) for each in (atlas, parent))
        changed = (path for path in parent.reconsidered if now.get(path) != then.get(path))
        return cls(atlas, parent.snapshot, {path: then.get(path, "") for path in changed})

    def is_file(self, path: str) -> bool:
        return bool(self._blobs([path]))

    def named(self, name: str) -> Sequence[str]:
        """The sorted paths with this file name, or with an extension given as `*.py`."""
        suffix = name[1:] if name.startswith("*") else f"/{name}"
        former = (path for path in self.differing if f"/{path}".endswith(suffix))
        paths = {*self._atlas.named(name), *former}
        return sorted(path for path in paths if self.differing.get(path, True))

    def children(self, folder: str) -> Sequence[str]:
        """The sorted names inside. A folder that only the atlas has may be among them."""
        prefix = f"{folder}/" if folder else ""
        kept = (n for n in self._atlas.children(folder) if self.differing.get(prefix + n, True))
        former = (p for p, oid in self.differing.items() if oid and p.startswith(prefix))
        return sorted({*kept, *(path[len(prefix) :].partition("/")[0] for path in former)})

    def text(self, path: str) -> str | None:
        """None for an absent file, a link, and a file too large to read."""
        if not self.differing.get(path):
            return None if path in self.differing else self._atlas.text(path)
        try:
            return decode(self._atlas.blobs.read(self._snapshot, self.differing[path]))
        except TooLargeError:
            return None

    def scan(self, scan: Scan, paths: Iterable[str]) -> dict[str, Any]:
        """The result of `scan` for each regular file among the paths."""
        blobs = self._blobs(paths)
        jobs = [(oid, "") for oid in blobs.values()]
        return dict(zip(blobs, self._atlas.blobs.results(scan, self._snapshot, jobs), strict=True))

    def _blobs(self, paths: Iterable[str]) -> dict[str, str]:
        paths = list(paths)
        own = _blobs(self._atlas, paths)
        return {path: oid for path in paths if (oid := self.differing.get(path, own.get(path)))}


def _blobs(atlas: Atlas, paths: Iterable[str]) -> dict[str, str]:
    return {file.path: file.oid for file in atlas.files(paths) if file.is_regular}
