"""Caches answers about a whole repository between questions, and updates them as files change."""

from __future__ import annotations

import os
import zlib
from collections.abc import Callable, Container, Mapping
from typing import Any, TypeVar

from repotector.atlas.atlas import Atlas
from repotector.atlas.blob_cache import Scan
from repotector.atlas.classify import SOURCE
from repotector.atlas.files import File
from repotector.atlas.tables import WatchedTables
from repotector.base.packing import last_stored, store
from repotector.git.process import GitError
from repotector.git.snapshot import Snapshot, diff
from repotector.languages.registry import extension_of

Value = TypeVar("Value")

# Looking at this many files again costs less than writing down that nothing came of it.
_MOST_UNSTORED = 8
_MOST_HELD = 64
_held: dict[str, Any] = {}
"""The ledger files that were read, so that a long-lived process reads each only once."""


class Ledger:
    """The cached answers for one worktree.

    Values are built-in types, and must not be changed once they are handed out.
    """

    def __init__(self, atlas: Atlas, folder: str, side: str = "") -> None:
        """Open the ledger in `folder`.

        A snapshot other than the worktree's passes a name as `side`, so that the two do not
        overwrite each other's answers.
        """
        self.atlas = atlas
        self._stem = os.path.join(folder, f"{zlib.crc32(os.fsencode(atlas.repo.root)):08x}{side}")

    def kept(self, name: str, key: object, compute: Callable[[], Value]) -> Value:
        """The result of `compute`, worked out again only when `key` has changed."""
        stored_key, stored = self._read(name)
        value: Value = stored if stored_key == key else self._write(name, key, compute())
        return value

    def relying(self, name: str, key: object, compute: Callable[[Atlas], Value]) -> Value:
        """The result of `compute`, worked out again when `key` or an atlas row that it read has
        changed."""
        atlas, tables = self.atlas, self.atlas.tables
        stored_key, stored = self._read(name)
        if stored_key and stored_key[0] == key:
            fingerprint, rows = stored_key[1:]
            if fingerprint == atlas.fingerprint or tables.still_hold(rows):
                return stored  # type: ignore[no-any-return]
        watched = WatchedTables(tables)
        value = compute(Atlas(atlas.repo, atlas.blobs, atlas.snapshot, watched))
        return self._write(name, (key, atlas.fingerprint, watched.rows_read), value)

    def by_file(
        self, name: str, compute: Callable[[list[File]], Mapping[str, Value]], version: object = ""
    ) -> Mapping[str, Value]:
        """The non-empty value that `compute` gives each file, by path.

        It is called only for files that have changed. `version` stands for whatever else it depends
        on, such as code outside the atlas.
        """
        atlas = self.atlas
        key, rows = self._read(name)
        if key and key[2] != version:
            key = None
        if key and key[0] == atlas.fingerprint:
            return rows  # type: ignore[no-any-return]
        changed = self._changed_since(key[1]) if key else None
        files = [file for file in atlas.files(changed) if file.is_regular]
        atlas.blobs.places.update((file.oid, file.path) for file in files)
        found = {path: row for path, row in compute(files).items() if row}
        key = atlas.fingerprint, atlas.snapshot.to_plain(), version
        if changed is None:
            return self._write(name, key, dict(sorted(found.items())))
        if len(changed) <= _MOST_UNSTORED and all(found.get(p) == rows.get(p) for p in changed):
            _hold(self._file(name), (key, rows))
            return rows  # type: ignore[no-any-return]
        unchanged = {path: row for path, row in rows.items() if path not in changed}
        return self._write(name, key, dict(sorted((unchanged | found).items())))

    def scanned(self, scan: Scan, languages: Container[str]) -> Mapping[str, Any]:
        """What `scan`, given the extension, finds in the source files of these languages."""

        def read(files: list[File]) -> Mapping[str, Any]:
            wanted = (f.path for f in files if f.kind == SOURCE and f.language in languages)
            return self.atlas.scan(scan, {path: extension_of(path) for path in wanted})

        return self.by_file(scan.name, read)

    def _changed_since(self, plain: Any) -> set[str] | None:
        """The paths that changed since a stored snapshot.

        None if every file has to be looked at.
        """
        try:
            changed = set(diff(self.atlas.repo, Snapshot.from_plain(plain), self.atlas.snapshot))
        except GitError:
            return None
        # Attributes say which files are generated or vendored.
        return None if any(path.endswith(".gitattributes") for path in changed) else changed

    def _file(self, name: str) -> str:
        return f"{self._stem}-{name}.ledger"

    def _read(self, name: str) -> tuple[Any, Any]:
        file = self._file(name)
        if file not in _held:
            _hold(file, last_stored(file))
        return _held[file] or (None, None)

    def _write(self, name: str, key: Any, value: Value) -> Value:
        entry = key, value
        _hold(self._file(name), entry)
        store(self._file(name), key, value)
        return value


def _hold(file: str, entry: Any) -> None:
    if len(_held) >= _MOST_HELD:
        _held.clear()
    _held[file] = entry
