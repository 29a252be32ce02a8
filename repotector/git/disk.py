"""Reads files of the worktree as `git add` would, but writes no object and runs no filter."""

from __future__ import annotations

import hashlib
import os
import stat
from contextlib import suppress

from repotector.base.memo import remembered
from repotector.git.paths import attribute
from repotector.git.repository import READ_LIMIT, Repository, TooLargeError, quoted_line
from repotector.git.snapshot import EXECUTABLE, REGULAR, SYMLINK, Change, Changes, Entry

# Bytes that git may change on their way in: line endings, `ident` and UTF-16.
_CONVERTIBLE = (b"\r\n", b"$Id:", b"\n\0", b"\0\n")
_LARGEST_LFS_POINTER = 1024

Suspects = dict[str, tuple[Entry | None, str]]
"""Files that may have changed, each with its old entry and its mode, if git knows that."""


class DiskReading:
    """Reads some paths from disk. `changes`, `contents` and `opaque` are as in a `Snapshot`."""

    def __init__(self, repo: Repository, suspects: Suspects) -> None:
        self._repo = repo
        self.changes: Changes = {}
        self.contents: dict[str, bytes | None] = {}
        self.opaque: list[str] = []
        filters = attribute(repo, "filter", list(suspects)) if suspects and repo.filters else {}
        for path, (old, mode) in suspects.items():
            if filters.get(path) not in repo.filters:
                new = self._read(path, old, mode)
            elif old and _is_stored_as(repo, path, old):
                new = old
            else:
                # Only the filter, such as LFS or git-crypt, could make this file's blob.
                self.opaque.append(path)
                new = old or self._keep(REGULAR, b"")
            if new != old:
                self.changes[path] = Change(old, new)
        self._convert()

    def _read(self, path: str, old: Entry | None, mode: str) -> Entry | None:
        try:
            return self._entry_on_disk(os.path.join(self._repo.root, path), mode)
        except (FileNotFoundError, NotADirectoryError):
            return None
        except PermissionError:
            self.opaque.append(path)
            return old

    def _entry_on_disk(self, file: str, mode: str) -> Entry | None:
        status = os.lstat(file)
        if stat.S_ISLNK(status.st_mode):
            return self._keep(SYMLINK, os.fsencode(os.readlink(file).replace(os.sep, "/")))
        if not stat.S_ISREG(status.st_mode):
            return None
        if not mode:
            trusted = self._repo.is_on("core.filemode", default=True)
            mode = EXECUTABLE if trusted and status.st_mode & stat.S_IXUSR else REGULAR
        if status.st_size > READ_LIMIT:
            header = b"blob %d\0" % status.st_size
            oid = _digest(self._repo, file, self._repo.object_format, header)
            self.contents[oid] = None
            return Entry(mode, oid)
        with open(file, "rb") as stream:
            return self._keep(mode, stream.read())

    def _keep(self, mode: str, data: bytes) -> Entry:
        oid = self._repo.object_id(data)
        self.contents[oid] = data
        return Entry(mode, oid)

    def _convert(self) -> None:
        """Correct the entries of files that git converts on adding them.

        Under `autocrlf` and some attributes, the blob differs from the bytes on disk.
        """
        convertible = {
            path: (old, new, data)
            for path, (old, new) in self.changes.items()
            if new and new.is_file and (data := self.contents[new.oid])
            if any(mark in data for mark in _CONVERTIBLE)
        }
        if not convertible:
            return
        hashing = self._repo.start(
            "hash-object", "--stdin-paths", environment=self._repo.unfiltered_environment
        )
        oids = hashing.finish(b"".join(map(quoted_line, convertible))).decode().split()
        for (path, (old, new, data)), oid in zip(convertible.items(), oids, strict=True):
            if old and oid == old.oid:
                self.changes[path] = Change(old, Entry(new.mode, oid))
            elif oid != new.oid and not (old and self._keeps_crlf(path, old)):
                converted = self._keep(new.mode, data.replace(b"\r\n", b"\n"))
                self.changes[path] = Change(old, converted if converted.oid == oid else new)

    def _keeps_crlf(self, path: str, old: Entry) -> bool:
        """Whether `git add` would keep this file's CRLF line ends.

        Unlike `hash-object`, it does not convert automatically a file that was committed with them.
        """
        with suppress(TooLargeError):
            if b"\r\n" in (self._repo.read_blob(old.oid) or b""):
                text, eol = (attribute(self._repo, name, [path])[path] for name in ("text", "eol"))
                return text == "auto" or text == eol == "unspecified"
        return False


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


def _is_stored_as(repo: Repository, path: str, entry: Entry) -> bool:
    """Whether a filtered file is unchanged, as far as its own bytes or an LFS pointer show."""
    if read_checked_out(repo, path, entry.oid, READ_LIMIT) is not None:
        return True
    file = os.path.join(repo.root, path)
    with suppress(TooLargeError, OSError):
        pointer = (repo.read_blob(entry.oid, _LARGEST_LFS_POINTER) or b"").split(b"\n")
        status = os.lstat(file)
        if stat.S_ISREG(status.st_mode) and b"size %d" % status.st_size in pointer:
            return f"oid sha256:{_digest(repo, file, 'sha256')}".encode() in pointer
    return False


def _digest(repo: Repository, file: str, algorithm: str, header: bytes = b"") -> str:
    """The hash of `header` and the file. A large file's is cached by its size and times."""

    def compute() -> str:
        with open(file, "rb") as stream:
            return hashlib.file_digest(stream, lambda: hashlib.new(algorithm, header)).hexdigest()

    status = os.lstat(file)
    if status.st_size <= READ_LIMIT:
        return compute()
    name = hashlib.sha256(os.fsencode(file)).hexdigest()[:32]
    key = status.st_size, status.st_mtime_ns, status.st_ctime_ns, algorithm, header
    return remembered(os.path.join(repo.location.cache_dir, "large-files", name), key, compute)
