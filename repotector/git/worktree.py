"""The snapshot of the files on disk: untracked ones in, ignored ones out. It writes no object."""

from __future__ import annotations

import hashlib
import os
import re
import stat
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress

from repotector.base.files import write_cache
from repotector.base.packing import pack, read_packed
from repotector.base.text import decode_path
from repotector.git.paths import attribute
from repotector.git.repository import (
    READ_LIMIT,
    Repository,
    TooLargeError,
    quoted_line,
)
from repotector.git.snapshot import (
    EXECUTABLE,
    RAW_DIFF,
    REGULAR,
    SUBMODULE,
    SYMLINK,
    Change,
    Changes,
    Entry,
    Snapshot,
    diff,
    entries_in,
    parse_raw_diff,
)

# How `git ls-files -v` tags untracked files, and those that `git diff` is told not to look at.
_UNTRACKED, _ASSUMED_UNCHANGED, _SKIP_WORKTREE = "?", "h", "Ss"
# Bytes that git may change on their way in: line endings, `ident` and UTF-16.
_CONVERTIBLE = (b"\r\n", b"$Id:", b"\n\0", b"\0\n")

_Suspects = dict[str, tuple[Entry | None, str]]
"""Files to read from disk, each with its entry in HEAD and its mode, if git knows that."""


class WorktreeScan:
    """Git starts looking at once, so the caller can do other work before `finish`."""

    def __init__(self, repo: Repository) -> None:
        self._repo = repo
        is_folded = repo.location.may_be_sparse and repo.is_on("index.sparse")
        listing = ("ls-files", "-v", "--cached", "--others", "--exclude-standard", "-z")
        self._listing = repo.start(*listing, *["--sparse"] * is_folded)
        compare = ("diff-index", *RAW_DIFF, repo.head or repo.empty_tree, "--")
        self._comparing = repo.start(*compare, environment=repo.unfiltered_environment)
        self._changes: Changes = {}
        self._contents: dict[str, bytes | None] = {}

    def abandon(self) -> None:
        self._comparing.stop()
        self._listing.stop()

    def finish(self) -> Snapshot:
        suspects = self._compared()
        listed = self._listed()
        for path in listed[_UNTRACKED]:
            # A trailing slash marks a repository or worktree nested in this one.
            if not path.endswith("/"):
                suspects[path] = (self._changes[path].old if path in self._changes else None, "")
        suspects |= self._overlooked(listed[_ASSUMED_UNCHANGED])
        opaque = self._read(suspects)
        opaque += self._edited_in_private([path for tag in _SKIP_WORKTREE for path in listed[tag]])
        real = {path: change for path, change in self._changes.items() if change.old != change.new}
        wanted = {change.new.oid for change in real.values() if change.new}
        contents = {oid: data for oid, data in self._contents.items() if oid in wanted}
        return Snapshot(self._repo.head, real, contents, tuple(sorted({*opaque})))

    def _compared(self) -> _Suspects:
        """Take the changes that git knows in full, and return those that it does not."""
        suspects: _Suspects = {}
        for _, path, (old, new) in parse_raw_diff(self._comparing.finish()):
            if new is None or new.oid.strip("0"):
                self._changes[path] = Change(old, new)
            elif new.mode != SUBMODULE:
                suspects[path] = (old, new.mode)
        return suspects

    def _listed(self) -> defaultdict[str, list[str]]:
        """The paths by tag, without the ordinary tracked files."""
        # In a sparse checkout, skip-worktree marks only what is left out.
        tags = b"?h" if self._repo.is_on("core.sparsecheckout") else b"?hSs"
        listed = defaultdict(list)
        for tag, path in re.findall(rb"\0([%s]) ([^\0]+)" % tags, b"\0" + self._listing.finish()):
            listed[tag.decode()].append(decode_path(path))
        return listed

    def _overlooked(self, paths: list[str]) -> _Suspects:
        """Of files that git takes from the index unseen, those that are otherwise on disk."""
        if not paths:
            return {}
        indexed = entries_in(self._repo, Snapshot(self._repo.head, self._changes), paths)
        return {
            path: (self._changes[path].old if path in self._changes else entry, entry.mode)
            for path, entry in indexed.items()
            if entry.is_file and read_checked_out(self._repo, path, entry.oid, READ_LIMIT) is None
        }

    def _edited_in_private(self, paths: list[str]) -> list[str]:
        """Skip-worktree keeps a local edit out of every commit, so it is named but not taken in."""
        if not paths:
            return []
        indexed = Snapshot(self._repo.head, dict(self._changes))
        suspects = self._overlooked(paths)
        opaque = self._read(suspects)
        edited = diff(self._repo, indexed, Snapshot(self._repo.head, self._changes))
        self._changes = dict(indexed.changes)
        return [*opaque, *edited]

    def _read(self, suspects: _Suspects) -> list[str]:
        """Take these files from disk. Returns those that cannot be read as git would."""
        opaque = _filtered(self._repo, list(suspects))
        for path in opaque:
            old, _ = suspects.pop(path)
            self._changes[path] = Change(old, old or self._keep(REGULAR, b""))
        for path, (old, mode) in suspects.items():
            try:
                self._changes[path] = Change(old, self._entry_on_disk(path, mode))
            except (FileNotFoundError, NotADirectoryError):
                self._changes[path] = Change(old, None)
            except PermissionError:
                self._changes[path] = Change(old, old)
                opaque.append(path)
        self._convert(suspects)
        return opaque

    def _entry_on_disk(self, path: str, mode: str) -> Entry | None:
        file = os.path.join(self._repo.root, path)
        status = os.lstat(file)
        if stat.S_ISLNK(status.st_mode):
            return self._keep(SYMLINK, os.fsencode(os.readlink(file).replace(os.sep, "/")))
        if not stat.S_ISREG(status.st_mode):
            return None
        if not mode:
            trusted = self._repo.is_on("core.filemode", default=True)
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

    def _convert(self, paths: Iterable[str]) -> None:
        """Under `autocrlf` and some attributes, the blob is not the bytes on disk."""
        convertible = {}
        for path in paths:
            old, new = self._changes[path]
            if new and new != old and new.is_file:
                data = self._contents[new.oid] or b""
                if any(mark in data for mark in _CONVERTIBLE):
                    convertible[path] = (old, new, data)
        if not convertible:
            return
        hashing = self._repo.start(
            "hash-object", "--stdin-paths", environment=self._repo.unfiltered_environment
        )
        oids = hashing.finish(b"".join(map(quoted_line, convertible))).decode().split()
        for (path, (old, new, data)), oid in zip(convertible.items(), oids, strict=True):
            if old and oid == old.oid:
                self._changes[path] = Change(old, Entry(new.mode, oid))
            elif oid != new.oid and not (old and self._keeps_crlf(path, old)):
                converted = self._keep(new.mode, data.replace(b"\r\n", b"\n"))
                self._changes[path] = Change(old, converted if converted.oid == oid else new)

    def _keeps_crlf(self, path: str, old: Entry) -> bool:
        """Unlike `hash-object`, `git add` makes no guess about a file committed with CRLF."""
        with suppress(TooLargeError):
            if b"\r\n" in (self._repo.read_blob(old.oid) or b""):
                text, eol = (attribute(self._repo, name, [path])[path] for name in ("text", "eol"))
                return text == "auto" or text == eol == "unspecified"
        return False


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
