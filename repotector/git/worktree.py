"""The snapshot of the files on disk: untracked ones in, ignored ones out. It writes no object."""

from __future__ import annotations

import hashlib
import os
import stat

from repotector.base.files import write_cache
from repotector.base.packing import pack, read_packed
from repotector.git.paths import attribute
from repotector.git.repository import READ_LIMIT, Repository, quoted_line, split_fields
from repotector.git.snapshot import (
    EXECUTABLE,
    RAW_DIFF,
    REGULAR,
    SUBMODULE,
    SYMLINK,
    Change,
    Entry,
    Snapshot,
    parse_raw_diff,
)


class WorktreeScan:
    """Git starts looking at once, so the caller can do other work before `finish`."""

    def __init__(self, repo: Repository) -> None:
        self._repo = repo
        self._untracked = repo.start("ls-files", "--others", "--exclude-standard", "-z")
        compare = ("diff-index", *RAW_DIFF, repo.head or repo.empty_tree, "--")
        self._tracked = repo.start(*compare, environment=repo.unfiltered_environment)
        self._contents: dict[str, bytes | None] = {}

    def abandon(self) -> None:
        self._tracked.stop()
        self._untracked.stop()

    def finish(self) -> Snapshot:
        changes, suspects = self._differences()
        opaque = _filtered(self._repo, list(suspects))
        for path in opaque:
            self._contents[self._repo.object_id(b"")] = b""
            old, _ = suspects.pop(path)
            changes[path] = Change(old, old or Entry(REGULAR, self._repo.object_id(b"")))
        for path, (old, mode) in suspects.items():
            try:
                changes[path] = Change(old, self._entry_on_disk(path, mode))
            except (FileNotFoundError, NotADirectoryError):
                changes[path] = Change(old, None)
            except PermissionError:
                changes[path] = Change(old, old)
                opaque.append(path)
        self._convert_line_endings({path: changes[path] for path in suspects}, changes)
        real = {path: change for path, change in changes.items() if change.old != change.new}
        wanted = {change.new.oid for change in real.values() if change.new}
        contents = {oid: data for oid, data in self._contents.items() if oid in wanted}
        return Snapshot(self._repo.head, real, contents, tuple(sorted(opaque)))

    def _differences(self) -> tuple[dict[str, Change], dict[str, tuple[Entry | None, str]]]:
        """The changes that git knows in full, and the paths to hash with their old entry."""
        changes: dict[str, Change] = {}
        suspects: dict[str, tuple[Entry | None, str]] = {}
        for _, path, (old, new) in parse_raw_diff(self._tracked.finish()):
            if new is None or new.oid.strip("0"):
                changes[path] = Change(old, new)
            elif new.mode != SUBMODULE:
                suspects[path] = (old, new.mode)
        for path in split_fields(self._untracked.finish()):
            # A trailing slash marks a repository or worktree nested in this one.
            if not path.endswith("/"):
                suspects[path] = (changes[path].old if path in changes else None, "")
        return changes, suspects

    def _entry_on_disk(self, path: str, mode: str) -> Entry | None:
        file = os.path.join(self._repo.root, path)
        status = os.lstat(file)
        if stat.S_ISLNK(status.st_mode):
            return self._keep(SYMLINK, os.fsencode(os.readlink(file)))
        if not stat.S_ISREG(status.st_mode):
            return None
        if not mode:
            trusted = self._repo.config.get("core.filemode") != "false"
            mode = EXECUTABLE if trusted and status.st_mode & stat.S_IXUSR else REGULAR
        if status.st_size > READ_LIMIT:
            oid = _large_file_id(self._repo, file, status)
            self._contents[oid] = None
            return Entry(mode, oid)
        with open(file, "rb") as stream:
            return self._keep(mode, stream.read())

    def _keep(self, mode: str, data: bytes) -> Entry:
        oid = self._repo.object_id(data)
        self._contents[oid] = data
        return Entry(mode, oid)

    def _convert_line_endings(self, hashed: dict[str, Change], changes: dict[str, Change]) -> None:
        """Under `autocrlf` or a `text` attribute, the blob is not the bytes on disk."""
        crlf = {
            path: (new, data)
            for path, (old, new) in hashed.items()
            if new and new != old and b"\r\n" in (data := self._contents.get(new.oid) or b"")
        }
        if not crlf:
            return
        hashing = self._repo.start(
            "hash-object", "--stdin-paths", environment=self._repo.unfiltered_environment
        )
        oids = hashing.finish(b"".join(map(quoted_line, crlf))).decode().split()
        for (path, (entry, data)), oid in zip(crlf.items(), oids, strict=True):
            converted = self._keep(entry.mode, data.replace(b"\r\n", b"\n"))
            if converted.oid == oid:
                changes[path] = Change(hashed[path].old, converted)


def worktree_snapshot(repo: Repository) -> Snapshot:
    return WorktreeScan(repo).finish()


def read_checked_out(repo: Repository, path: str, oid: str, limit: int) -> bytes | None:
    """The bytes at `path` if they are the blob `oid`."""
    file = os.path.join(repo.root, path)
    try:
        status = os.lstat(file)
        if not stat.S_ISREG(status.st_mode) or status.st_size > limit:
            return None
        with open(file, "rb", buffering=0) as stream:
            data = stream.read(status.st_size)
    except OSError:
        return None
    return data if repo.object_id(data) == oid else None


def _filtered(repo: Repository, paths: list[str]) -> list[str]:
    """The paths whose blob only a filter such as LFS or git-crypt could make."""
    if not paths or not repo.filters:
        return []
    return [path for path, name in attribute(repo, "filter", paths).items() if name in repo.filters]


def _large_file_id(repo: Repository, file: str, status: os.stat_result) -> str:
    """Remembered by size and times: a stray dataset must not be hashed at every question."""
    name = hashlib.sha256(os.fsencode(file)).hexdigest()[:32]
    memo = os.path.join(repo.location.cache_dir, "large-files", name)
    stamp = (status.st_size, status.st_mtime_ns, status.st_ctime_ns)
    known = read_packed(memo)
    if known and known[0] == stamp:
        return str(known[1])
    header = b"blob %d\0" % status.st_size
    with open(file, "rb") as stream:
        digest = hashlib.file_digest(stream, lambda: hashlib.new(repo.object_format, header))
    write_cache(memo, pack((stamp, digest.hexdigest())))
    return digest.hexdigest()
