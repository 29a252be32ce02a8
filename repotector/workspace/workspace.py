"""The one context of a request: its repository, files, atlas, intent and register.

Each part is worked out when it is first asked for. Hooks use this before every edit, mostly without
git or the atlas, so each part also imports what it needs only then.
"""

from __future__ import annotations

import errno
import os
from collections.abc import Callable
from functools import cached_property

from repotector.base.errors import CorruptCacheError, RepotectorError
from repotector.base.hints import TYPE_CHECKING, Self, TypeVar
from repotector.base.paths import as_in_git, as_on_disk
from repotector.base.text import show_path
from repotector.git.location import Location
from repotector.git.policy_files import read_policy_file
from repotector.intent import INTENT_PATH

if TYPE_CHECKING:
    from repotector.atlas.atlas import Atlas
    from repotector.atlas.blob_cache import Progress
    from repotector.atlas.store import AtlasStore
    from repotector.git.repository import Repository
    from repotector.git.snapshot import Snapshot
    from repotector.git.worktree import WorktreeScan
    from repotector.intent.intent import Intent
    from repotector.register.register import Register

Answer = TypeVar("Answer")

# How long an operation waits for another writer of the register.
_REGISTER_SECONDS = 60
_REMEDIES: dict[int | None, str] = {
    **dict.fromkeys((errno.EACCES, errno.EPERM, errno.EROFS), "make it writable, and run it again"),
    **dict.fromkeys((errno.ENOSPC, errno.EDQUOT, errno.EFBIG), "free some space and run it again"),
    **dict.fromkeys((errno.EEXIST, errno.ENOTDIR), "a file is where a folder must be: move it"),
}


class Workspace:
    def __init__(
        self,
        folder: str,
        *,
        location: Location | None = None,
        register: Register | None = None,
        index_file: str | None = None,
        progress: Progress | None = None,
    ) -> None:
        """A caller that has the `location` or a `register` already passes it, to save the work."""
        self.folder = os.path.abspath(folder)
        """Where the request was made, which relative paths in it start from."""
        self._index_file = index_file
        self._progress = progress
        self._scan: WorktreeScan | None = None
        self._tolerates_broken_intent = False
        self._cleanups: list[Callable[[], None]] = []
        if location:
            self.location = location
        if register:
            self.register = register

    @cached_property
    def location(self) -> Location:
        return self.repo.location

    @property
    def root(self) -> str:
        return self.location.root

    @cached_property
    def repo(self) -> Repository:
        from repotector.git.repository import Repository

        repo = Repository.discover(self.folder, index_file=self._index_file)
        self.on_close(repo.close)
        return repo

    @cached_property
    def register(self) -> Register:
        return self.open_register(_REGISTER_SECONDS)

    def open_register(self, timeout: float) -> Register:
        """Open the register until the workspace closes.

        It waits `timeout` seconds for another writer.
        """
        from repotector.register.opening import open_register

        register = open_register(self.location, timeout)
        self.on_close(register.close)
        return register

    def look_ahead(self) -> None:
        """Have git scan the worktree while the caller is still importing its operation."""
        if self._scan is None and "snapshot" not in vars(self):
            self._scan = self._start_scan()

    def _start_scan(self) -> WorktreeScan:
        from repotector.git.worktree import WorktreeScan

        return WorktreeScan(self.repo)

    @cached_property
    def snapshot(self) -> Snapshot:
        """The worktree, as it was when first asked for."""
        scan, self._scan = self._scan or self._start_scan(), None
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
        return read_policy_file(self.location, INTENT_PATH)

    @property
    def is_set_up(self) -> bool:
        return self._intent_source is not None

    def require_set_up(self) -> None:
        if not self.is_set_up:
            from repotector.intent.intent import NotSetUpError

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
        from repotector.gates.effective_intent import intent_on_disk

        return intent_on_disk(self.repo)

    def tolerating_broken_intent(self) -> Self:
        """Let the last readable intent stand in for a broken one from now on, and return `self`.

        This is for requests that guard work. A request that edits or reports the intent must not
        use it.
        """
        self._tolerates_broken_intent = True
        return self

    @property
    def name(self) -> str:
        return self.intent.data["domain"] or os.path.basename(self.repo.root)

    def compile(self, intent_source: bytes, *, is_ours: bool = False) -> Intent:
        from repotector.intent.intent import compile_intent

        return compile_intent(intent_source, self.location.cache_dir, is_ours=is_ours)

    def forget_files(self) -> None:
        """Drop what was read of the worktree.

        Call this after writing to it, so that it is read again.
        """
        self._abandon_scan()
        for name in ("snapshot", "atlas", "intent", "_intent_source"):
            vars(self).pop(name, None)

    def relative(self, given: str) -> str:
        """A user's path, made relative to the repository's root.

        It is looked for from the current folder first, and then from the root, which is how our
        output shows paths.
        """
        root = self.repo.root
        nearby, from_root = os.path.join(self.folder, given), os.path.join(root, given)
        chosen = from_root if os.path.lexists(from_root) and not os.path.lexists(nearby) else nearby
        folder, name = os.path.split(os.path.normpath(chosen))
        real = as_on_disk(os.path.join(os.path.realpath(folder), name))
        if not os.path.join(real, "").startswith(os.path.join(root, "")):
            raise RepotectorError(f"{show_path(given)} is outside this repository")
        return self.path_of(real)

    def path_of(self, file: str) -> str:
        """The path that git uses for a file in this worktree.

        `file` is absolute, with links resolved.
        """
        return as_in_git(file[len(self.root) :].lstrip(os.sep))

    def perform(self, operation: Callable[[Self], Answer]) -> Answer:
        """Run an operation, and turn system errors into errors with a next step.

        If the cache proves damaged, the operation runs a second time, so it must do its reading
        before it writes.
        """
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

    def close(self) -> None:
        self._abandon_scan()
        while self._cleanups:
            self._cleanups.pop()()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()
