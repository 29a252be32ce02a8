"""What one request knows of its repository. Each part is worked out when first asked for."""

from __future__ import annotations

import errno
import os
from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING, Self, TypeVar

from repotector.base.errors import CorruptCacheError, RepotectorError
from repotector.base.paths import as_in_git, as_on_disk
from repotector.base.text import show_path
from repotector.git.policy_files import read_policy_file
from repotector.git.repository import Repository
from repotector.git.snapshot import Snapshot
from repotector.git.worktree import WorktreeScan
from repotector.intent import INTENT_PATH
from repotector.intent.intent import Intent, NotSetUpError, compile_intent

if TYPE_CHECKING:
    from repotector.atlas.atlas import Atlas
    from repotector.atlas.blob_cache import Progress
    from repotector.atlas.store import AtlasStore

Answer = TypeVar("Answer")

_REMEDIES: dict[int | None, str] = {
    **dict.fromkeys((errno.EACCES, errno.EPERM, errno.EROFS), "make it writable, and run it again"),
    **dict.fromkeys((errno.ENOSPC, errno.EDQUOT, errno.EFBIG), "free some space and run it again"),
    **dict.fromkeys((errno.EEXIST, errno.ENOTDIR), "a file is where a folder must be: move it"),
}


class Workspace:
    def __init__(
        self, folder: str, *, index_file: str | None = None, progress: Progress | None = None
    ) -> None:
        self.folder = os.path.abspath(folder)
        """Where the request was made, which relative paths in it start from."""
        self._index_file = index_file
        self._progress = progress
        self._scan: WorktreeScan | None = None
        self._tolerates_broken_intent = False
        self._cleanups: list[Callable[[], None]] = []

    @cached_property
    def repo(self) -> Repository:
        repo = Repository.discover(self.folder, index_file=self._index_file)
        self.on_close(repo.close)
        return repo

    def look_ahead(self) -> None:
        """Have git scan the worktree while the caller is still importing its operation."""
        if self._scan is None and "snapshot" not in vars(self):
            self._scan = WorktreeScan(self.repo)

    @cached_property
    def snapshot(self) -> Snapshot:
        """The worktree, as it was when first asked for."""
        scan, self._scan = self._scan or WorktreeScan(self.repo), None
        return scan.finish()

    @cached_property
    def atlases(self) -> AtlasStore:
        from repotector.atlas.store import AtlasStore

        store = AtlasStore(self.repo, self._progress)
        self.on_close(store.close)
        return store

    @cached_property
    def atlas(self) -> Atlas:
        self.look_ahead()
        return self.atlases.atlas(self.snapshot)

    @cached_property
    def _intent_source(self) -> bytes | None:
        return read_policy_file(self.repo.location, INTENT_PATH)

    @property
    def is_set_up(self) -> bool:
        return self._intent_source is not None

    def require_set_up(self) -> None:
        if not self.is_set_up:
            raise NotSetUpError

    @cached_property
    def intent(self) -> Intent:
        """The intent on disk. Where there is none, the defaults."""
        source = self._intent_source
        if source is None:
            return self.compile(b'{"domain": ""}', is_ours=True)
        try:
            return self.compile(source)
        except RepotectorError:
            if not self._tolerates_broken_intent:
                raise
        from repotector.gates.standing_intent import intent_on_disk

        return intent_on_disk(self.repo)

    def tolerating_broken_intent(self) -> Self:
        """From now on the last readable intent stands in for a broken one.

        This is for requests that guard work. One that edits or reports the intent must not ask.
        """
        self._tolerates_broken_intent = True
        return self

    @property
    def name(self) -> str:
        return self.intent.data["domain"] or os.path.basename(self.repo.root)

    def compile(self, intent_source: bytes, *, is_ours: bool = False) -> Intent:
        return compile_intent(intent_source, self.repo.location.cache_dir, is_ours=is_ours)

    def forget_files(self) -> None:
        """Call this after writing to the worktree, so that it is read again."""
        self._abandon_scan()
        for name in ("snapshot", "atlas", "intent", "_intent_source"):
            vars(self).pop(name, None)

    def relative(self, given: str) -> str:
        """A user's path, from the repository's root. As output shows it is accepted too."""
        root = self.repo.root
        nearby, from_root = os.path.join(self.folder, given), os.path.join(root, given)
        chosen = from_root if os.path.lexists(from_root) and not os.path.lexists(nearby) else nearby
        folder, name = os.path.split(os.path.normpath(chosen))
        real = as_on_disk(os.path.join(os.path.realpath(folder), name))
        if not os.path.join(real, "").startswith(os.path.join(root, "")):
            raise RepotectorError(f"{show_path(given)} is outside this repository")
        return as_in_git(real[len(root) :].lstrip(os.sep))

    def perform(self, operation: Callable[[Self], Answer]) -> Answer:
        """Run an operation, again if the cache proves damaged. So it must read before it writes."""
        try:
            try:
                return operation(self)
            except CorruptCacheError:
                self.atlases.discard()
                del self.atlases
                self.forget_files()
                return operation(self)
        except BrokenPipeError:
            raise
        except OSError as error:
            place = f": {show_path(os.fsdecode(error.filename))}" if error.filename else ""
            hint = _REMEDIES.get(error.errno, "")
            if str(error.strerror).startswith("No usable temporary"):
                hint = "set TMPDIR to a folder that you can write to"
            raise RepotectorError(f"{error.strerror or error}{place}", hint) from error

    def on_close(self, cleanup: Callable[[], None]) -> None:
        self._cleanups.append(cleanup)

    def _abandon_scan(self) -> None:
        if self._scan is not None:
            self._scan.abandon()
            self._scan = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._abandon_scan()
        while self._cleanups:
            self._cleanups.pop()()
