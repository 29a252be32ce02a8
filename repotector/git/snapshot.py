"""Snapshots: which blob is at which path, held as a commit and what differs from it."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from repotector.base.errors import RepotectorError
from repotector.base.text import encode_path, show_path
from repotector.git.repository import (
    READ_LIMIT,
    Repository,
    TooLargeError,
    literal_pathspecs,
    split_fields,
)

REGULAR, EXECUTABLE, SYMLINK, SUBMODULE = "100644", "100755", "120000", "160000"
_BLOB_MODES = (REGULAR, EXECUTABLE, SYMLINK)
_FOLDER_MODE = "40000"
RAW_DIFF = ("--raw", "-z", "--no-abbrev", "--no-renames", "--ignore-submodules=dirty")


class Entry(NamedTuple):
    mode: str
    oid: str

    @property
    def is_file(self) -> bool:
        return self.mode not in (SYMLINK, SUBMODULE)


class Change(NamedTuple):
    """A path's entry before and after a change. None means that the path is absent on that side."""

    old: Entry | None
    new: Entry | None


Changes = dict[str, Change]


class Snapshot(NamedTuple):
    """The files of one tree, held as a commit and what differs from it.

    Comparing two snapshots therefore costs in proportion to their differences, whatever their size.
    """

    commit: str | None
    """The id of the commit or tree that the changes apply to. None stands for the empty tree."""
    changes: Mapping[str, Change] = {}
    contents: Mapping[str, bytes | None] = {}
    """The blobs that git does not have yet, by id. None stands for one over READ_LIMIT."""
    opaque: tuple[str, ...] = ()
    """Paths that may have changed, but are unreadable, behind a filter or marked skip-worktree.
    One that ends in `/` is an untracked folder with too many files to read."""
    held_back: tuple[str, ...] = ()
    """Those of `opaque` that are marked skip-worktree, so that no commit will take their edits."""

    def to_plain(self) -> Any:
        """The paths and ids in built-in types, for storing. Contents are left out."""
        changes = {
            path: [side and list(side) for side in change] for path, change in self.changes.items()
        }
        return [self.commit, changes]

    @classmethod
    def from_plain(cls, plain: Any) -> Snapshot:
        commit, changes = plain
        return cls(
            commit,
            {
                path: Change(old and Entry(*old), new and Entry(*new))
                for path, (old, new) in changes.items()
            },
        )


def index_snapshot(repo: Repository) -> Snapshot:
    """What `git commit` would record now."""
    arguments = ("diff-index", "--cached", "--ita-invisible-in-index", *RAW_DIFF)
    output = repo.run(*arguments, repo.head or repo.empty_tree, "--")
    rows = parse_raw_diff(output)
    if unmerged := [path for status, path, _ in rows if status == "U"]:
        raise RepotectorError(
            f"{show_path(unmerged[0])} has an unresolved conflict, so nothing can be committed yet",
            "resolve it and `git add` it",
        )
    return Snapshot(repo.head, {path: change for _, path, change in rows})


def parse_raw_diff(output: bytes) -> list[tuple[str, str, Change]]:
    """Status letter, path and change of each line of `git diff-* --raw -z --no-renames`."""
    fields = split_fields(output)
    rows = []
    for header, path in zip(fields[::2], fields[1::2], strict=True):
        old_mode, new_mode, old_oid, new_oid, status = header[1:].split(" ")
        old = None if old_mode == "000000" else Entry(old_mode, old_oid)
        new = None if new_mode == "000000" else Entry(new_mode, new_oid)
        rows.append((status, path, Change(old, new)))
    return rows


def diff(repo: Repository, before: Snapshot, after: Snapshot) -> Changes:
    """Every path whose entry differs. Against `Snapshot(None)`, that lists a snapshot."""
    committed: Changes = {}
    if before.commit != after.commit:
        trees = (before.commit or repo.empty_tree, after.commit or repo.empty_tree)
        compared, output = repo.last_tree_diff
        if compared != trees:
            output = repo.run("diff-tree", "-r", *RAW_DIFF, "--end-of-options", *trees, "--")
            repo.last_tree_diff = trees, output
        committed = {path: change for _, path, change in parse_raw_diff(output)}
    for path in sorted({*before.changes, *after.changes}):
        ours, theirs = before.changes.get(path), after.changes.get(path)
        unchanged = (ours or after.changes[path]).old
        old, new = committed.pop(path, (unchanged, unchanged))
        change = Change(ours.new if ours else old, theirs.new if theirs else new)
        if change.old != change.new:
            committed[path] = change
    return committed


def seen_from(repo: Repository, snapshot: Snapshot, commit: str) -> Snapshot:
    """The same files as `snapshot`, held as what differs from another commit."""
    return snapshot._replace(commit=commit, changes=diff(repo, Snapshot(commit), snapshot))


def entries_in(repo: Repository, snapshot: Snapshot, places: Collection[str]) -> dict[str, Entry]:
    """The files that are among `places`, or under one of them."""
    entries: dict[str, Entry | None] = {}
    if snapshot.commit and places:
        listing = repo.run("ls-tree", "-r", "-z", snapshot.commit, "--", *literal_pathspecs(places))
        for row in split_fields(listing):
            header, _, path = row.partition("\t")
            mode, _, oid = header.split(" ")
            entries[path] = Entry(mode, oid)
    entries |= {path: change.new for path, change in snapshot.changes.items()}
    wanted = set(places)
    return {
        path: entry
        for path, entry in entries.items()
        if entry and not wanted.isdisjoint(with_parent_folders(path))
    }


def entry_at(repo: Repository, snapshot: Snapshot, path: str) -> Entry | None:
    """The file at a path, or None. It starts no process once an object was read."""
    if path in snapshot.changes:
        return snapshot.changes[path].new
    folder, _, name = path.rpartition("/")
    if snapshot.commit is None or "\n" in folder or folder.endswith("\r"):
        return entries_in(repo, snapshot, [path]).get(path)
    kind, tree = repo.read_object(f"{snapshot.commit}:{folder}")
    id_length, start, wanted = len(repo.empty_tree) // 2, 0, encode_path(name)
    while kind == b"tree" and start < len(tree):
        end = tree.index(b"\0", start)
        mode, _, found = tree[start:end].partition(b" ")
        start = end + 1 + id_length
        if found == wanted and mode.decode() != _FOLDER_MODE:
            return Entry(mode.decode(), tree[end + 1 : start].hex())
    return None


def with_parent_folders(path: str) -> Iterator[str]:
    """The path and each folder above it: `a/b/c`, `a/b` and `a`."""
    while path:
        yield path
        path = path.rpartition("/")[0]


def read_blob(repo: Repository, snapshot: Snapshot, oid: str, limit: int = READ_LIMIT) -> bytes:
    """A blob of `snapshot`. Raises TooLargeError past `limit`."""
    if oid in snapshot.contents:
        data = snapshot.contents[oid]
        if data is None or len(data) > limit:
            raise TooLargeError(oid)
        return data
    data = repo.read_blob(oid, limit)
    if data is None:
        raise MissingBlobError(repo, f"blob {oid[:12]}")
    return data


def read_file(repo: Repository, snapshot: Snapshot, path: str) -> bytes | None:
    """The content at a path of our own choosing (it holds no line break), or None if absent."""
    try:
        if path in snapshot.changes:
            entry = snapshot.changes[path].new
            return read_blob(repo, snapshot, entry.oid) if entry else None
        if snapshot.commit is None:
            return None
        data = repo.read_blob(f"{snapshot.commit}:{path}")
        if data is None and not _is_absent(repo, snapshot.commit, path):
            raise MissingBlobError(repo, f"{show_path(path)} in {snapshot.commit[:12]}")
        return data
    except TooLargeError:
        raise RepotectorError(f"{show_path(path)} is over {READ_LIMIT:,} bytes") from None


def _is_absent(
    repo: Repository, commit: str, path: str, modes: Sequence[str] = _BLOB_MODES
) -> bool:
    """Whether the commit really has no such path.

    Git answers "missing" alike for an absent path and for one that is damaged or not fetched.
    """
    folder, _, name = path.rpartition("/")
    kind, tree = repo.read_object(f"{commit}:{folder}")
    if not kind:
        return bool(folder) and _is_absent(repo, commit, folder, [_FOLDER_MODE])
    return kind != b"tree" or all(encode_path(f"{mode} {name}\0") not in tree for mode in modes)


class MissingBlobError(RepotectorError):
    """A snapshot names a blob that the object store lacks, or holds damaged."""

    def __init__(self, repo: Repository, name: str) -> None:
        super().__init__(f"this clone lacks the content of {name}", repo.missing_object_hint)
