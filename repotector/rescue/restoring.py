"""Writes copies back to disk, without losing what is there."""

from __future__ import annotations

import os
import stat
from collections.abc import Sequence

from repotector.base.errors import RepotectorError
from repotector.base.files import contained, scratch_name, write_atomic
from repotector.base.hints import NamedTuple
from repotector.base.paths import as_in_git
from repotector.base.text import show_path
from repotector.git.location import locate
from repotector.git.repository import Repository
from repotector.rescue.copies import Copy
from repotector.rescue.files import read
from repotector.rescue.saving import Look
from repotector.rescue.store import Store


class Restored(NamedTuple):
    copy: Copy
    file: str
    replaced: str
    """The id under which the uncommitted content that was in the way is saved, if there was any."""


def restore(store: Store, wanted: Sequence[Copy], folder: str | None) -> list[Restored]:
    """Put each copy at its path: in its own worktree, or else under `folder`.

    Nothing is written unless every copy is sound, and all that it would replace is saved.
    """
    plan: dict[str, tuple[Restored, bytes]] = {}
    for copy in wanted:
        file, data = _target(folder or copy.worktree, copy.path), store.get(copy.digest)
        if data is None:
            raise RepotectorError(f"the copy {copy.id} is damaged", "try another of the same file")
        if file in plan:
            raise RepotectorError(f"two copies are of {show_path(copy.path)}", "name one of them")
        is_in_the_way = os.path.lexists(file) and read(file) != data
        plan[file] = Restored(copy, file, _save_first(store, file) if is_in_the_way else ""), data
    for file, (restored, data) in plan.items():
        _write(file, data, restored.copy.mode)
    return [restored for restored, _ in plan.values()]


def _target(root: str, path: str) -> str:
    """The file for this path. A link in its place is replaced, and is not followed."""
    inner, _, name = path.rpartition("/")
    if name.lower() in ("", ".", "..", ".git") or "\0" in root + path:
        raise RepotectorError(f"{show_path(path)} is no path of a file")
    return os.path.join(contained(root, inner) if inner else os.path.realpath(root), name)


def _save_first(store: Store, file: str) -> str:
    """Save the file, and return its copy's id. That is empty if the file is as in HEAD."""
    location = locate(os.path.dirname(file))
    if location and location.common_dir == store.location.common_dir and read(file) is not None:
        path = as_in_git(os.path.relpath(file, location.root))
        copy = Look(location, [path]).save(store).get(path)
        if copy and copy.digest:
            return copy.id
        if not copy and _is_as_in_head(Repository.discover(location.root), path):
            return ""
    raise RepotectorError(
        f"{show_path(file)} is in the way, and cannot be saved first",
        "move it, or name an empty folder with --to",
    )


def _is_as_in_head(repo: Repository, path: str) -> bool:
    """Whether a file that `git status` passed over is unchanged, and not ignored or hidden."""
    return repo.run("ls-files", "-v", "--", f":(literal){path}").startswith(b"H ")


def _write(file: str, data: bytes, mode: int) -> None:
    os.makedirs(os.path.dirname(file), exist_ok=True)
    if stat.S_ISLNK(mode):
        os.symlink(os.fsdecode(data), scratch := scratch_name(file))
        os.replace(scratch, file)
        return
    if os.path.islink(file):
        os.remove(file)
    write_atomic(file, data, mode=mode & 0o777)
    os.chmod(file, mode & 0o777)
