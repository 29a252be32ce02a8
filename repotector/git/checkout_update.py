"""Takes a person's checkout from one commit to another, and back if that was cut short."""

from __future__ import annotations

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cached_property

from repotector.base.errors import RepotectorError
from repotector.base.files import read_optional, remove_quietly
from repotector.base.text import encode_path, show_path, some
from repotector.git.location import Location
from repotector.git.repository import Repository, join_fields, split_fields
from repotector.git.snapshot import (
    RAW_DIFF,
    SUBMODULE,
    Changes,
    Entry,
    Snapshot,
    diff,
    parse_raw_diff,
    with_parent_folders,
)

# What tells our lock on an index from one of git's, which is never ours to remove.
_OUR_LOCK = b"Repotector is landing. If it was killed, `repotector land` clears up.\n"
# A write that is cut short ends at a multiple of this many bytes.
_BLOCK = 512


class CheckoutBusyError(RepotectorError):
    """The checkout cannot follow its branch now. Nothing was changed."""


class Uncommitted:
    """What a checkout holds that no commit has."""

    def __init__(self, repo: Repository) -> None:
        self._repo = repo

    @cached_property
    def paths(self) -> list[str]:
        """The files that are edited, staged or untracked."""
        options = ("--porcelain", "-z", "--no-renames", "-uall", "--ignore-submodules=all")
        return sorted({row[3:] for row in split_fields(self._repo.run("status", *options))})

    def in_the_way(self, changes: Changes) -> list[str]:
        """The files that these changes would overwrite.

        Ignored ones count too, although git itself would overwrite them without a word.
        """
        found = {path for path in self.paths if path in changes}
        for path, (old, new) in changes.items():
            if new and not old and new.mode != SUBMODULE:
                occupants = self._files_at(path)
                found.update(p for p in occupants if not (p in changes and changes[p].old))
        return sorted(found)

    def _files_at(self, path: str) -> Iterator[str]:
        """The files on disk at the path, below it, or where a folder above it must go."""
        root = self._repo.root
        for place in reversed(list(with_parent_folders(path))):
            file = os.path.join(root, place)
            if os.path.islink(file) or os.path.isfile(file):
                yield place
                return
        for folder, _, names in os.walk(os.path.join(root, path)):
            below = os.path.relpath(folder, root).replace(os.sep, "/")
            yield from (f"{below}/{name}" for name in names)


def overwrite_error(repo: Repository, paths: list[str]) -> CheckoutBusyError:
    return CheckoutBusyError(
        f"it would overwrite uncommitted work in {show_path(repo.root)}: {some(paths)}",
        "commit, stash or move that work, and land again",
    )


@contextmanager
def locked_index(location: Location) -> Iterator[None]:
    """Keeps git from staging or committing in the checkout, by git's own lock file."""
    lock, draft = _index(location) + ".lock", _index(location) + ".repotector-lock"
    try:
        with open(draft, "wb") as stream:
            stream.write(_OUR_LOCK)
        try:
            os.link(draft, lock)  # It holds our words from its first moment.
        except OSError:  # It exists, or this file system has no hard links.
            with open(lock, "xb") as stream:
                stream.write(_OUR_LOCK)
        yield
    except FileExistsError:
        raise CheckoutBusyError(
            f"git is at work in {show_path(location.root)}",
            f"let it finish, or delete {show_path(lock)} if it has crashed, and land again",
        ) from None
    finally:
        unlock_index(location)


def unlock_index(location: Location) -> None:
    """Removes the lock and the drafts that a lander made, even one that was killed."""
    index = _index(location)
    for suffix in (".repotector-lock", ".repotector", ".repotector.lock"):
        remove_quietly(index + suffix)
    if read_optional(index + ".lock") == _OUR_LOCK:
        os.remove(index + ".lock")


def update_files(repo: Repository, old: str, new: str) -> None:
    """Changes the files that differ between the commits, as a fast-forward does."""
    with _index_draft(repo) as draft:
        draft.run("update-index", "-q", "--refresh", ok=(0, 1))
        draft.run("read-tree", "-m", "-u", "--no-recurse-submodules", old, new)


def take_back(repo: Repository, old: str, new: str) -> None:
    """Undoes what `update_files` got done. A file that was edited since then stays as it is."""
    assert repo.head
    changes = diff(repo, Snapshot(old), Snapshot(new))
    to_head = diff(repo, Snapshot(new), Snapshot(repo.head))
    wanted = {path: to_head[path].new for path in changes if path in to_head}
    written = [path for path in wanted if _was_written(repo, path, changes[path].new, wanted[path])]
    with _index_draft(repo) as draft:
        listing = draft.run("diff-index", "--cached", *RAW_DIFF, new, "--")
        unlike_new = {path for _, path, _ in parse_raw_diff(listing)}
        absent = Entry("0", "0" * len(new))
        staged = {path: wanted[path] or absent for path in wanted if path not in unlike_new}
        rows = sorted(f"{entry.mode} {entry.oid}\t{path}" for path, entry in staged.items())
        draft.run("update-index", "-z", "--index-info", stdin=join_fields(rows))
        for file in (os.path.join(repo.root, path) for path in written):
            remove_quietly(file)
            with suppress(OSError):
                os.removedirs(os.path.dirname(file))
        # Without --force, git writes over nothing that is still there.
        listed = split_fields(draft.run("ls-files", "-t", "-z"))
        present = {row[2:] for row in listed if row.startswith("H")}  # A sparse checkout has fewer.
        restored = [path for path in written if path in present and not _exists(repo, path)]
        draft.run("checkout-index", "-u", "-z", "--stdin", stdin=join_fields(restored))


def _was_written(repo: Repository, path: str, landed: Entry | None, wanted: Entry | None) -> bool:
    """Whether the file is gone, is the landed one, or is a write of either that was cut short."""
    file = os.path.join(repo.root, path)
    is_link = os.path.islink(file)
    if not (is_link or os.path.isfile(file)):
        return True
    found = encode_path(os.readlink(file)) if is_link else read_optional(file) or b""
    for entry in (each for each in (landed, wanted) if each and each.mode != SUBMODULE):
        whole = repo.run("cat-file", "--filters", f"--path={path}", entry.oid)
        if found == whole:
            return entry == landed
        if len(found) % _BLOCK == 0 and whole.startswith(found):
            return True
    return False


def _exists(repo: Repository, path: str) -> bool:
    return os.path.lexists(os.path.join(repo.root, path))


@contextmanager
def _index_draft(repo: Repository) -> Iterator[Repository]:
    """The repository with a copy of its locked index, which replaces it if all goes well."""
    index = _index(repo.location)
    draft = index + ".repotector"
    remove_quietly(draft + ".lock")
    shutil.copy2(index, draft)  # Git compares the index's date with those of the files.
    environment = repo.environment | {"GIT_INDEX_FILE": draft}
    yield Repository(repo.location, repo.object_format, repo.head, environment)
    os.replace(draft, index)


def _index(location: Location) -> str:
    return os.path.join(location.git_dir, "index")
