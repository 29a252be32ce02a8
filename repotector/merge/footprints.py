"""The footprint of each side, worked out once for each state of its files and then published."""

from __future__ import annotations

import os
import zlib
from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING

from repotector.base.errors import CorruptCacheError, RepotectorError
from repotector.base.packing import code_version, last_stored, store
from repotector.git.repository import Repository
from repotector.git.snapshot import Snapshot, diff
from repotector.merge.footprint import WIDE, Footprint
from repotector.merge.sides import WORKTREE, Side

if TYPE_CHECKING:
    from repotector.atlas.atlas import Atlas
    from repotector.atlas.store import AtlasStore

_MOST_CHANGED_FILES = 200
_SLOTS = 4096


@cache
def judging_version() -> str:
    """A checksum of all the code that decides what a trial merge finds."""
    return code_version("base", "git", "languages", "atlas", "symbols", "gates", "merge")


class Footprints:
    def __init__(
        self,
        repo: Repository,
        integration: str | None,
        atlases: Callable[[], tuple[AtlasStore, Atlas]],
    ) -> None:
        """`atlases` gives the store and any atlas, and is called only for an unseen state."""
        self._repo = repo
        self._integration = integration
        self._atlases = atlases
        self._known: dict[tuple[str, str], Footprint] = {}
        self._at_fork: dict[str, Atlas] = {}
        self._gone_since = cache(self._deleted_since)

    def are_apart(self, ours: Side, theirs: Side) -> bool:
        """Whether the two are sure to merge with no conflict and no finding."""
        if not (ours.status and ours.status.fork and theirs.status and theirs.status.fork):
            return False
        if self.of(ours).meets(self.of(theirs)):
            return False
        has_one_start = ours.status.fork == theirs.status.fork
        return has_one_start or not (self._is_displaced(ours) or self._is_displaced(theirs))

    def of(self, side: Side) -> Footprint:
        """The footprint of the side's work since it left the integration branch."""
        if (side.name, side.root) not in self._known:
            self._known[side.name, side.root] = self._published_anew(side)
        return self._known[side.name, side.root]

    def last_published(self, root: str) -> Footprint | None:
        """The footprint that a worktree had when anybody last looked at it."""
        key, plain = last_stored(self._file(root))
        return Footprint(*plain) if key and key[:2] == (judging_version(), root) else None

    def _published_anew(self, side: Side) -> Footprint:
        fork = side.status and side.status.fork
        owner = side.root if side.kind == WORKTREE else side.name
        key = judging_version(), owner, fork, side.snapshot.to_plain(), side.unread
        stored_key, plain = last_stored(self._file(owner))
        if stored_key == key:
            return Footprint(*plain)
        try:
            footprint = self._read(side, fork) if fork and not side.unread else WIDE
        except CorruptCacheError:
            raise
        except RepotectorError:
            footprint = WIDE  # The trial merge will say what is wrong.
        store(self._file(owner), key, footprint.to_plain())
        return footprint

    def _read(self, side: Side, fork: str) -> Footprint:
        from repotector.merge.footprint_reading import footprint_of

        changes = diff(self._repo, Snapshot(fork), side.snapshot)
        if not changes or len(changes) > _MOST_CHANGED_FILES:
            return WIDE if changes else Footprint()
        atlases, origin = self._atlases()
        if fork not in self._at_fork:
            self._at_fork[fork] = atlases.derive(origin, Snapshot(fork))
        before = self._at_fork[fork]
        return footprint_of(before, atlases.derive(before, side.snapshot), changes)

    def _is_displaced(self, side: Side) -> bool:
        """Whether the integration branch has since moved a file of the side's to another path."""
        assert side.status
        return any(map(self.of(side).touches, self._gone_since(side.status.fork)))

    def _deleted_since(self, fork: str) -> list[str]:
        changes = diff(self._repo, Snapshot(fork), Snapshot(self._integration))
        return [path for path, change in changes.items() if change.new is None]

    def _file(self, owner: str) -> str:
        slot = zlib.crc32(os.fsencode(owner)) % _SLOTS
        return os.path.join(self._repo.location.cache_dir, "footprints", f"{slot:03x}")
