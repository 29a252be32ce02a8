"""Looks at a worktree, and saves each uncommitted version that the store does not have yet.

Whoever looks first takes a new version for a person's. The agent that wrote it claims it when its
tool call ends, so the order in which several agents' hooks run does not matter.
"""

from __future__ import annotations

import os
import stat
import time
from collections.abc import Collection, Mapping

from repotector.base.paths import ancestors, folder_of, is_env_file
from repotector.git.location import Location
from repotector.git.status import Status
from repotector.rescue import copies
from repotector.rescue.copies import CURRENT, GONE, REPLACED, UNSURE, Copy, copy_id
from repotector.rescue.files import changed_at, read
from repotector.rescue.store import LARGEST_FILE, DamagedStoreError, Store

# A stray dataset or build folder must not be copied. The smallest files get the room.
MOST_BYTES, MOST_FILES = 64_000_000, 5000

_LARGEST_STAGED, _MOST_STAGED = 1_000_000, 100

_SECOND = 1_000_000_000
_DAY = 86_400 * _SECOND
_PRUNE_AFTER_BYTES = 16_000_000
_ABSENT = "absent"


class Look:
    """One look at a whole worktree, or at some of its files.

    Git starts at once, so the caller can do other work before `save`.
    """

    def __init__(self, location: Location, paths: Collection[str] | None = None) -> None:
        self._root = location.root
        self._is_main = location.root == location.main_root
        self._paths = paths
        self.began = time.time_ns()
        self._status = Status(location, paths)
        self._vanished: dict[str, Copy] = {}
        """The copies that were on disk at the last look and no longer are, by content.

        Those that could not be copied are known by their size and time.
        """

    def save(self, store: Store) -> dict[str, Copy]:
        """Save what is new, and return the copy of each uncommitted file that was looked at."""
        bases = self._status.finish()
        try:
            return self._save(store, bases)
        except DamagedStoreError:
            store.set_aside()
            return self._save(store, bases)

    def _save(self, store: Store, bases: Mapping[str, str]) -> dict[str, Copy]:
        known = self._known(store)
        paths = _without_strays(bases, known) if len(bases) > MOST_FILES else bases
        found = {path: _status_of(os.path.join(self._root, path)) for path in paths}
        ranked = sorted(found, key=lambda path: (found[path] is None, _size(found[path])))
        found = {path: found[path] for path in ranked[:MOST_FILES]}
        is_same = known.keys() == found.keys() and all(
            _is_as_saved(known[path], status) for path, status in found.items()
        )
        if self._paths is None:
            self._keep_staged(store, bases)
        is_due = self._paths is None and abs(self.began - store.mark(self._root)) > 10 * _SECOND
        if is_same and not is_due:
            return known
        with store:
            if self._is_main:
                _take_over_main(store, self._root)
            known, room = self._known(store), MOST_BYTES
            self._vanished = {
                copy.digest or size_and_time(copy.signature): copy
                for path, copy in known.items()
                if copy.mode and not found.get(path)
            }
            for path, status in found.items():
                room -= _size(status) if _size(status) <= LARGEST_FILE else 0
                if path not in known or not _is_as_saved(known[path], status):
                    self._keep(store, path, bases[path], known.get(path), has_room=room >= 0)
            for path in known.keys() - bases.keys():
                # Another hook may have saved a file that was still clean when git looked.
                if known[path].saved < self.began:
                    _end(store, known[path], GONE, self.began)
            if self._paths is None:
                store.set_mark(self._root, self.began)
        _prune_if_due(store)
        return self._known(store)

    def _keep_staged(self, store: Store, bases: Mapping[str, str]) -> None:
        """Save the versions that only the index holds, which `reset --hard` would wipe too."""
        staged = self._status.staged
        for path, blob in list(staged.items()):
            if len(staged) > _MOST_STAGED or is_env_file(path) or store.mark(f"{blob} {path}"):
                del staged[path]
        if not staged:
            return
        contents = self._status.read_staged(_LARGEST_STAGED)
        with store:
            for path, blob in staged.items():
                store.set_mark(f"{blob} {path}", self.began)
            for path, data in contents.items():
                digest, now = store.put(data), self.began
                name = copy_id(self._root, path, digest)
                if not copies.select(store, "id = ?", name):
                    file = name, self._root, path, digest, stat.S_IFREG | 0o644, bases[path]
                    copies.write(store, Copy(*file, "", now, now, now, REPLACED, is_settled=1))

    def _known(self, store: Store) -> dict[str, Copy]:
        known = copies.current_in(store, self._root)
        wanted = known if self._paths is None else self._paths
        return {path: known[path] for path in wanted if path in known}

    def _keep(
        self, store: Store, path: str, base: str, last: Copy | None, *, has_room: bool
    ) -> None:
        file = os.path.join(self._root, path)
        status, now = _status_of(file), time.time_ns()
        data = read(file) if has_room and not is_env_file(path) else None
        digest = "" if data is None else store.put(data)
        signature, changed = _signature(status), changed_at(file)
        if digest and now - changed < (_SECOND // 50 if changed % _SECOND else 2 * _SECOND):
            # A second write within one tick of the disk's clock would leave the times as they are.
            signature = ""
        name, mode = copy_id(self._root, path, digest), status.st_mode if status else 0
        if last and digest and last.digest == digest:
            copies.write(store, last._replace(signature=signature, mode=mode, base=base))
            return
        # A file that was moved here still holds the work of those who wrote it.
        sources = filter(None, (last, self._vanished.get(digest or size_and_time(signature))))
        earlier = " ".join(sorted({writer for source in sources for writer in source.writers}))
        new = Copy(name, self._root, path, digest, mode, base, signature, changed, now)
        new = new._replace(earlier=earlier)
        # A version that comes back, from a stash or in a moved worktree, keeps its writers.
        same = "digest = ? AND path = ?", digest, os.fsencode(path)
        for old in copies.select(store, *same) if digest else ():
            if old.worktree == self._root or not (last or os.path.exists(old.worktree)):
                new = new._replace(
                    writer=old.writer, who=old.who, earlier=old.earlier, is_settled=1
                )
        if last:
            _end(store, last, REPLACED if status else GONE, self.began)
        copies.write(store, new)


def claim(store: Store, claimed: Mapping[Copy, str], who: str, since: int = 0) -> None:
    """Name the writer of each of these current copies, unless that is settled.

    The versions of the file that other hooks saved after the time `since` are that writer's too.
    """
    if not (claimed := {copy: writer for copy, writer in claimed.items() if not copy.is_settled}):
        return
    with store:
        for copy, writer in claimed.items():
            versions = copies.select(
                store,
                "fate IN (?, ?) AND worktree = ? AND path = ? AND saved BETWEEN ? AND ?"
                " AND NOT is_settled",
                *(CURRENT, REPLACED, os.fsencode(copy.worktree), os.fsencode(copy.path)),
                *(since or copy.saved, copy.saved),
            )
            for each in versions:
                named = each._replace(writer=writer, who=who, is_settled=writer[0] != UNSURE)
                copies.write(store, named._replace(earlier=versions[0].earlier))


def settle(store: Store, found: Collection[Copy]) -> None:
    """Make the writers of these copies final, so that an edit that fails cannot claim them."""
    if unsettled := [copy for copy in found if not copy.is_settled]:
        with store:
            for copy in unsettled:
                store.run("UPDATE copies SET is_settled = 1 WHERE id = ?", copy.id)


def follow_moved_clone(store: Store) -> None:
    """If the clone was moved or copied since the last look, let its copies belong where it is."""
    if (root := store.location.main_root) and _earlier_mains(store, root):
        with store:
            _take_over_main(store, root)


def _earlier_mains(store: Store, root: str) -> list[bytes]:
    names = store.run("SELECT name FROM marks WHERE name > ? AND name < ?", b"main:", b"main;")
    return [name for (name,) in names if name != os.fsencode(f"main:{root}")]


def _take_over_main(store: Store, root: str) -> None:
    """Note where the main worktree is, and give it the copies from where it was before."""
    for name in _earlier_mains(store, root):
        for copy in copies.select(store, "worktree = ?", name.removeprefix(b"main:")):
            copies.write(store, copy._replace(worktree=root))
        store.run("DELETE FROM marks WHERE name = ?", name)
    store.set_mark(f"main:{root}", time.time_ns())


def end_deleted_worktrees(store: Store) -> None:
    """Note that the files of each worktree that is no longer there are gone."""
    for (root,) in store.run("SELECT DISTINCT worktree FROM copies WHERE fate = ?", CURRENT):
        if isinstance(root, bytes) and not os.path.lexists(os.path.join(root, b".git")):
            now = time.time_ns()
            with store:
                for copy in copies.current_in(store, os.fsdecode(root)).values():
                    _end(store, copy, GONE, now)


def _without_strays(bases: Mapping[str, str], known: Collection[str]) -> list[str]:
    """The paths, less those in untracked folders of very many files, such as installed packages."""
    kept = [path for path, base in bases.items() if base or path in known]
    below: dict[str, list[str]] = {}
    for path in bases.keys() - kept:
        below.setdefault(folder_of(path), []).append(path)
    folders = {above for folder in below for above in ancestors(folder)}
    for folder in sorted(folders - {""}, key=len, reverse=True):
        if len(files := below.pop(folder, [])) <= MOST_FILES // 5:
            below.setdefault(folder_of(folder), []).extend(files)
    return kept + below.get("", [])


def _end(store: Store, copy: Copy, fate: str, when: int) -> None:
    if copy.digest:
        copies.write(store, copy._replace(fate=fate, ended=when))
    else:
        store.run("DELETE FROM copies WHERE id = ?", copy.id)


def _prune_if_due(store: Store) -> None:
    is_old = abs(time.time_ns() - store.mark("pruned")) > _DAY
    if is_old or store.mark("added") > _PRUNE_AFTER_BYTES:
        from repotector.rescue.pruning import prune

        end_deleted_worktrees(store)
        prune(store)


def _status_of(file: str) -> os.stat_result | None:
    try:
        status = os.lstat(file)
    except OSError:
        return None
    return None if stat.S_ISDIR(status.st_mode) else status


def _size(status: os.stat_result | None) -> int:
    return status.st_size if status else 0


def _signature(status: os.stat_result | None) -> str:
    if status is None:
        return _ABSENT
    return f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns} {status.st_ino}"


def size_and_time(signature: str) -> str:
    """The part of a signature that a file keeps when it is moved."""
    return " ".join(signature.split()[:2])


def _is_as_saved(copy: Copy, status: os.stat_result | None) -> bool:
    return copy.signature == _signature(status)
