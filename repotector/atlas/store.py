"""Gives the atlas of any snapshot, starting from the nearest one that was stored."""

from __future__ import annotations

import os
import sqlite3
import time
import zlib
from contextlib import suppress
from functools import cache

from repotector.atlas.atlas import Atlas
from repotector.atlas.blob_cache import BlobCache, Progress
from repotector.atlas.stored_tables import StoredTables
from repotector.atlas.tables import SUMMARY, Tables
from repotector.atlas.update import update
from repotector.base.errors import CorruptCacheError
from repotector.base.files import remove_quietly
from repotector.base.packing import code_version
from repotector.git.process import GitError
from repotector.git.repository import Repository
from repotector.git.snapshot import Changes, Snapshot, diff

# Up to this many files, redoing the work at each question is cheaper than storing a new atlas.
_MOST_UNSTORED_FILES = 24
_MOST_STORED = 12
_MOST_COMPARED = 4
_VERSION_LIFE_SECONDS = 24 * 3600


@cache
def _version() -> str:
    return code_version("base", "languages", "atlas", "symbols", "surface", "impact")


_kept_open: dict[str, StoredTables] = {}
"""The open atlas files, by name. A name is never reused, so what was read stays valid."""


def _open(file: str) -> StoredTables:
    stored = _kept_open.pop(file, None) or StoredTables(file)
    _keep_open(stored)
    stored.check_seal()
    return stored


def _keep_open(stored: StoredTables) -> None:
    _kept_open[stored.file] = stored
    for oldest in list(_kept_open)[:-_MOST_COMPARED]:
        del _kept_open[oldest]


def _remove(file: str) -> None:
    """Close and remove a stored atlas. Windows cannot remove a file that is open."""
    if stored := _kept_open.pop(file, None):
        stored.close()
    remove_quietly(file)


class AtlasStore:
    def __init__(self, repo: Repository, progress: Progress | None = None) -> None:
        self._repo = repo
        self._blob_folder = os.path.join(repo.location.cache_dir, f"atlas-{_version()}")
        self.folder = self._blob_folder + _unfetched_suffix(repo)
        """The folder for anything worked out from atlases. A new one is used when their code
        changes."""
        self.blobs = BlobCache(repo, self._blob_folder, progress)
        self._worktree = f"{zlib.crc32(os.fsencode(repo.location.git_dir)):08x}"

    def atlas(self, snapshot: Snapshot) -> Atlas:
        stored, changes = self._nearest(snapshot)
        atlas = self._updated(Tables(stored), snapshot, changes)
        if stored is None or len(atlas.reconsidered) > _MOST_UNSTORED_FILES:
            with suppress(OSError, sqlite3.OperationalError):
                self._save(atlas)
        return atlas

    def derive(self, origin: Atlas, snapshot: Snapshot) -> Atlas:
        """The atlas of `snapshot`, with `reconsidered` relative to `origin`. It is not stored."""
        changes = diff(self._repo, origin.snapshot, snapshot)
        return self._updated(origin.tables.branch(), snapshot, changes)

    def _updated(self, tables: Tables, snapshot: Snapshot, changes: Changes) -> Atlas:
        atlas = Atlas(self._repo, self.blobs, snapshot, tables)
        if changes:
            atlas.reconsidered = update(atlas, changes)
        tables.changed[SUMMARY + "snapshot"] = snapshot.to_plain()
        return atlas

    def _nearest(self, snapshot: Snapshot) -> tuple[StoredTables | None, Changes]:
        def likeliest_first(file: str) -> tuple[bool, bool]:
            name = os.path.basename(file)
            return not name.startswith(snapshot.commit or "unborn"), self._worktree not in name

        best: tuple[StoredTables, Changes] | None = None
        for file in sorted(self._stored_newest_first(), key=likeliest_first)[:_MOST_COMPARED]:
            try:
                stored = _open(file)
                plain = Tables(stored).get(SUMMARY + "snapshot")
                changes = diff(self._repo, Snapshot.from_plain(plain), snapshot)
            except (CorruptCacheError, GitError, OSError, sqlite3.Error, TypeError):
                # Damaged, or made from a commit that git has since thrown away.
                _remove(file)
                continue
            if best is None or len(changes) < len(best[1]):
                best = stored, changes
            if len(changes) <= _MOST_UNSTORED_FILES:
                break
        return best or (None, diff(self._repo, Snapshot(None), snapshot))

    def _stored_newest_first(self) -> list[str]:
        ages = {}
        with suppress(OSError):
            for entry in os.scandir(self.folder):
                if entry.name.endswith(".atlas"):
                    with suppress(OSError):
                        ages[entry.path] = -entry.stat().st_atime
        return sorted(ages, key=ages.__getitem__)

    def _save(self, atlas: Atlas) -> None:
        name = f"{atlas.snapshot.commit or 'unborn'}-{self._worktree}-{os.urandom(6).hex()}.atlas"
        try:
            atlas.tables.save(os.path.join(self.folder, name))
        except sqlite3.OperationalError:
            raise
        except sqlite3.DatabaseError as error:
            raise CorruptCacheError(f"the stored atlas is damaged: {error}") from None
        if atlas.tables.stored:
            _keep_open(atlas.tables.stored)
        for file in self._stored_newest_first()[_MOST_STORED:]:
            remove_quietly(file)
        self.blobs.trim(atlas.file_count)
        self._drop_leftovers()

    def _drop_leftovers(self) -> None:
        """Remove the caches of versions no longer in use, and the scratch files of killed
        writers."""
        cutoff = time.time() - _VERSION_LIFE_SECONDS
        for entry in (*os.scandir(self._repo.location.cache_dir), *os.scandir(self.folder)):
            if (
                entry.path not in (self.folder, self._blob_folder)
                and entry.stat().st_mtime < cutoff
            ):
                if entry.name.startswith("atlas-"):
                    _remove_folder(entry.path)
                elif entry.name.endswith(".tmp"):
                    remove_quietly(entry.path)

    def discard(self) -> None:
        self.close()
        for file in self._stored_newest_first():
            _remove(file)
        for folder in {self.folder, self._blob_folder}:
            _remove_folder(folder)

    def close(self) -> None:
        self.blobs.close()


def _unfetched_suffix(repo: Repository) -> str:
    """A suffix for the cache folder that depends on which blobs a partial clone lacks.

    What was worked out without a blob is invalid once that blob has been fetched.
    """
    return f"-{zlib.crc32(''.join(sorted(repo.unfetched)).encode()):08x}" if repo.unfetched else ""


def _remove_folder(folder: str) -> None:
    import shutil

    shutil.rmtree(folder, ignore_errors=True)
