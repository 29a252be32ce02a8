"""One worktree of a git repository: the questions that everything else builds on."""

from __future__ import annotations

import hashlib
import os
from collections.abc import Collection, Container, Mapping
from functools import cached_property
from typing import Self

from repotector.base.errors import RepotectorError
from repotector.base.text import decode_path, encode_path, one_line, show_path
from repotector.git.location import Location, locate
from repotector.git.process import (
    FETCH_HINT,
    FSCK_HINT,
    INSTALL_GIT,
    GitError,
    GitProcess,
    base_environment,
    filter_names,
    without_filters,
)

# No blob beyond this size is ever held in memory.
READ_LIMIT = 8_000_000
# Windows ends a command line at 32,767 characters.
_LONGEST_PATHSPECS = 30_000

_DISCOVER = (
    "rev-parse --path-format=absolute --show-toplevel --git-dir --git-common-dir "
    "--show-object-format --verify --quiet HEAD"
).split()


class NoRepositoryError(RepotectorError):
    """The folder is not inside a git worktree."""


class TooLargeError(Exception):
    """A blob is over the limit that its reader set."""


class Repository:
    def __init__(
        self, location: Location, object_format: str, head: str | None, environment: dict[str, str]
    ) -> None:
        self.location = location
        self.root = location.root
        self.object_format = object_format
        self.head = head
        """The commit that was checked out at discovery. None before the first commit."""
        self.environment = environment
        self.last_tree_diff: tuple[tuple[str, ...], bytes] = (), b""
        """Two commits' ids and what git said differs, since each gate asks for the same."""
        self._reader: GitProcess | None = None

    @classmethod
    def discover(cls, folder: str, *, index_file: str | None = None) -> Self:
        """Find the worktree around `folder`. `index_file` is what git names to its hooks."""
        if not os.path.isdir(folder):
            raise RepotectorError(f"{show_path(folder)} is not a folder")
        environment = base_environment()
        try:
            # Exit status 1 only says that HEAD has no commit yet.
            output = GitProcess(folder, _DISCOVER, environment).finish(ok=(0, 1))
        except GitError as error:
            raise _explained(error, folder) from None
        if output.startswith(b"--path-format"):
            raise RepotectorError("this git is too old", INSTALL_GIT)
        root, git_dir, common_dir, object_format, *head = decode_path(output)[:-1].split("\n")
        if object_format not in ("sha1", "sha256"):
            raise RepotectorError("this repository's path holds a line break", "rename that folder")
        if index_file:
            environment["GIT_INDEX_FILE"] = os.path.join(root, index_file)
        location = Location(*map(os.path.normpath, (root, git_dir, common_dir)))
        _require_own_worktree(location)
        repo = cls(location, object_format, head[0] if head else None, environment)
        if not head:
            repo._require_unborn()
        return repo

    def _require_unborn(self) -> None:
        """Raise if HEAD has no commit because its branch is damaged.

        A branch whose file was emptied by a crash otherwise looks like that of a new repository.
        """
        if not self.run("symbolic-ref", "--quiet", "HEAD", ok=(0, 1, 128)):
            raise GitError(
                "the branch that HEAD names is damaged",
                "write its last commit, from logs/HEAD in the git folder, into its file in refs/",
            )

    def start(self, *arguments: str, environment: Mapping[str, str] | None = None) -> GitProcess:
        return GitProcess(self.root, arguments, environment or self.environment)

    def run(self, *arguments: str, stdin: bytes = b"", ok: Container[int] = (0,)) -> bytes:
        try:
            return self.start(*arguments).finish(stdin, ok)
        except GitError as error:
            # Newer releases do not say that what they could not read was never fetched.
            if error.hint == FSCK_HINT:
                error.hint = self.missing_object_hint
            raise

    @cached_property
    def config(self) -> dict[str, str]:
        """The user's git settings, without the ones that we override."""
        listing = GitProcess(self.root, ("config", "--list", "-z"), self.environment, guarded=False)
        pairs = (item.partition("\n") for item in split_fields(listing.finish()))
        return {name: value for name, _, value in pairs}

    def subsections(self, section: str, key: str) -> list[str]:
        """Each NAME for which `section.NAME.key` is set."""
        start, end = f"{section}.", f".{key}"
        settings = (name for name in self.config if name.startswith(start) and name.endswith(end))
        return [name.removeprefix(start).removesuffix(end) for name in settings]

    def is_on(self, setting: str, *, default: bool = False) -> bool:
        value = self.config.get(setting)
        return default if value is None else value.lower() not in ("false", "no", "off", "0")

    @cached_property
    def filters(self) -> frozenset[str]:
        return filter_names(self.config)

    @cached_property
    def unfiltered_environment(self) -> dict[str, str]:
        """An environment that turns off git's filters, for commands that read the worktree."""
        return without_filters(self.environment, self.filters)

    @cached_property
    def is_partial(self) -> bool:
        packs = os.path.join(self.location.common_dir, "objects", "pack")
        return os.path.isdir(packs) and any(n.endswith(".promisor") for n in os.listdir(packs))

    @cached_property
    def unfetched(self) -> frozenset[str]:
        """The blobs of HEAD that a clone which is both partial and sparse never downloaded."""
        if not (self.head and self.location.may_be_sparse and self.is_partial):
            return frozenset()
        listing = self.run("rev-list", "--objects", "--quiet", "--missing=print", f"{self.head}:")
        return frozenset(listing.decode().replace("?", "").split())

    def object_id(self, data: bytes, kind: bytes = b"blob") -> str:
        digest = hashlib.new(self.object_format, b"%s %d\0" % (kind, len(data)))
        digest.update(data)
        return digest.hexdigest()

    @property
    def empty_tree(self) -> str:
        return self.object_id(b"", b"tree")

    def find_commit(self, ref: str) -> str | None:
        verify = ("rev-parse", "--verify", "--quiet", "--end-of-options", f"{ref}^{{commit}}")
        found = self.run(*verify, ok=(0, 1, 128)).decode().strip()
        # A range such as `a..b` gives several ids, and is no commit.
        return found if found.isalnum() else None

    def has_commit(self, oid: str) -> bool:
        """Whether this full id is a commit here. It starts no process once a blob was read."""
        if oid == self.head:
            return True
        kind, _ = self.read_object(oid)
        return kind == b"commit"

    def tree_of(self, commit: str) -> str:
        """The id of a commit's tree, which is the same for all commits with the same files."""
        return self.run("rev-parse", "--verify", f"{commit}^{{tree}}").decode().strip()

    def commit(self, ref: str) -> str:
        found = self.find_commit(ref)
        if found is None:
            raise RepotectorError(
                f'"{one_line(ref)}" is not a commit of this repository',
                "check the spelling, or fetch it first",
            )
        return found

    @property
    def missing_object_hint(self) -> str:
        return FETCH_HINT if self.is_partial else FSCK_HINT

    def read_blob(self, name: str, limit: int = READ_LIMIT) -> bytes | None:
        """The blob with this id, or at `commit:path`. None if it is absent or damaged."""
        kind, data = self.read_object(name, limit)
        return data if kind == b"blob" else None

    def read_object(self, name: str, limit: int = READ_LIMIT) -> tuple[bytes, bytes]:
        """An object's kind and content. Both are empty if it is absent or damaged."""
        reader = self.start_reader().process
        requests, replies = reader.stdin, reader.stdout
        assert requests and replies
        requests.write(encode_path(name) + b"\n")
        requests.flush()
        header = replies.readline()
        if header.endswith(b" missing\n"):
            return b"", b""
        if header:
            oid, kind, size = header.split()
            if int(size) > limit:
                self.close()
                raise TooLargeError(name)
            data = replies.read(int(size))
            if replies.read(1) and self.object_id(data, kind) == oid.decode():
                return kind, data
        # Git dies on a damaged object, and some releases on one that a partial clone lacks.
        self.close()
        return b"", b""

    def start_reader(self) -> GitProcess:
        """The one process that reads objects. Call this early to hide its start-up."""
        if self._reader is None:
            batch = ("cat-file", "--batch")
            self._reader = GitProcess(self.root, batch, self.environment, quiet=True)
        return self._reader

    def close(self) -> None:
        if self._reader is not None:
            self._reader.stop()
            self._reader = None


def split_fields(output: bytes) -> list[str]:
    """The fields of git's `-z` output."""
    return decode_path(output).split("\0")[:-1]


def join_fields(fields: list[str]) -> bytes:
    return encode_path("".join(field + "\0" for field in fields))


def quoted_line(path: str) -> bytes:
    """The path in C-style quotes, for a git command that reads one path a line."""
    return b'"%s"\n' % b"".join(b"\\%03o" % byte for byte in encode_path(path))


def literal_pathspecs(paths: Collection[str]) -> list[str]:
    """Pathspecs that cover at least these paths.

    If they would not fit on a command line, their top folders are given, or else none at all, which
    means the whole tree.
    """
    for places in (paths, {path.partition("/")[0] for path in paths}):
        pathspecs = [f":(literal){place}" for place in sorted(places)]
        if sum(len(pathspec) + 3 for pathspec in pathspecs) <= _LONGEST_PATHSPECS:
            return pathspecs
    return []


def _require_own_worktree(location: Location) -> None:
    """Raise unless the worktree's `.git` leads back to this git folder.

    `core.worktree` in a git folder that came from elsewhere could point us at any folder.
    """
    found = locate(location.root)
    is_at_root = found and found.root == location.root
    if not (found and is_at_root and os.path.samefile(found.git_dir, location.git_dir)):
        raise NoRepositoryError(
            f"{show_path(location.git_dir)} claims {show_path(location.root)} as its working tree, "
            "which has no .git that leads back to it",
            "run `git config --unset core.worktree`, or run this in another checkout",
        )


def _explained(error: GitError, folder: str) -> RepotectorError:
    shown = show_path(os.path.abspath(folder))
    if "not a git repository: " in error.message:
        return GitError(
            f"the git folder of {shown} has moved or is gone",
            "run `git worktree repair` in the main checkout, with this worktree's path",
        )
    if "not a git repository" in error.message:
        return NoRepositoryError(
            f"{shown} is not in a git repository", "run `git init` there, or name one with -C DIR"
        )
    if "must be run in a work tree" in error.message:
        return NoRepositoryError(f"{shown} has no working tree", "run this inside a checkout")
    if "safe.directory" in error.message or "dubious ownership" in error.message:
        return GitError(
            f"git refuses {shown} for dubious ownership: it belongs to another user",
            "if you trust it, name its top folder in `git config --global --add safe.directory`",
        )
    return error
