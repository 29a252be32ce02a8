"""Opens the index of the records on disk, and asks it about an edit.

Hooks do both before every edit. So the code that compiles records or parses an edit is imported
only when the cached index cannot answer.
"""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping

from repotector.base.hints import TYPE_CHECKING, Any
from repotector.base.paths import is_within
from repotector.decisions import disk
from repotector.decisions.evidence import text_on_disk
from repotector.decisions.index import CachedIndex, Index, added_lines
from repotector.decisions.layout import Layout, bases_of
from repotector.git.location import Location, read_head

if TYPE_CHECKING:
    from repotector.decisions.options.reopening import Reopening


def index_for(location: Location, settings: Mapping[str, Any], paths: Iterable[str] = ()) -> Index:
    """The records on disk that may bear on `paths`. `settings` is the intent's `decisions`."""
    return open_index(location, disk_layout(location.root, settings), bases_of(paths))


def disk_layout(root: str, settings: Mapping[str, Any]) -> Layout:
    """Where records are kept, by the intent's `decisions` and other tools' settings on disk."""

    def read(name: str) -> bytes | None:
        is_there = os.path.isfile(os.path.join(root, name))
        return (text_on_disk(root, name) or "").encode() if is_there else None

    return Layout.of(settings, read)


def open_index(location: Location, layout: Layout, bases: list[str], whole: bool = False) -> Index:
    """The records on disk in `bases`. With `whole`, renames that lead elsewhere are noticed too."""
    root = location.root
    own = disk.list_files(root, layout, bases)
    others: dict[disk.Worktree, disk.Listing] = {}
    from repotector.git.worktree_list import other_worktrees

    for other in other_worktrees(location):
        if files := disk.difference(disk.list_files(other.root, layout, bases), own):
            others[disk.Worktree(other.root, read_head(other))] = files
    if not own and not others:
        return Index()
    homes = [base for base in bases if any(is_within(folder, base) for folder in own)]
    theirs = {tuple(other): disk.stamp(other.root, files) for other, files in others.items()}
    stamp = tuple(layout), disk.stamp(root, own), theirs
    cached = CachedIndex(location, f"{root} {homes}", stamp)
    if kept := cached.read():
        index, absent = kept
        # A file that was moved into a folder has left its mark on that folder's time.
        if not whole and disk.last_change(root, bases) < disk.last_change("", [cached.file]):
            return index
        if absent == disk.absent(root, index.watched):
            cached.touch()
            return index
    from repotector.decisions.loading import compile_disk

    index = compile_disk(location, layout, own, others)
    cached.write(index, disk.absent(root, index.watched))
    return index


def reopened(index: Index, root: str, path: str, before: str, after: str) -> list[Reopening]:
    """The closed options that an edit would bring back, before it is made.

    `before` and `after` are best the whole file, but the replaced and the new text will do.
    """
    if not index.suspected(added_lines(before, after)):
        return []
    from repotector.decisions.options.edits import reopened_by_edit

    return reopened_by_edit(index, root, path, before, after)
