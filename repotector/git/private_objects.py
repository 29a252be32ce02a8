"""A throwaway git folder that reads the clone's objects and keeps what it writes to itself."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence

from repotector.base.files import read_optional, write_atomic
from repotector.base.text import encode_path
from repotector.git.process import GitProcess, with_settings
from repotector.git.repository import Repository, quoted_line
from repotector.git.scratch import ScratchFolder
from repotector.git.snapshot import Entry, Snapshot

# A length that no heading's underline has, so that a file's own lines never pass for markers.
MARKER_SIZE = 211

_STAND_IN = b"\0too large to read: "
# Of the user's settings, only these bear on a merge without naming a program to run.
_KEPT_SETTINGS = (
    "merge.renames",
    "merge.renamelimit",
    "merge.directoryrenames",
    "diff.renames",
    "diff.renamelimit",
    "diff.algorithm",
    "core.attributesfile",
    "core.ignorecase",
)
_OWN_SETTINGS = {"fastimport.unpackLimit": "0", "core.fsync": "none", "core.compression": "1"}


class PrivateObjects:
    def __init__(self, repo: Repository) -> None:
        self._folder = ScratchFolder()
        folder = self._folder.path
        _write_git_folder(repo, folder)
        environment = repo.environment | {"GIT_OBJECT_DIRECTORY": os.path.join(folder, "objects")}
        self.repo = Repository(repo.location, repo.object_format, repo.head, environment)
        """The same worktree, with the private objects in view."""
        self.repo.config = repo.config
        self._isolated = _isolated_environment(self.repo, folder)
        self.stand_ins: set[str] = set()
        """Ids of the small blobs that take the place of uncommitted files too large to read."""

    def start(self, *arguments: str) -> GitProcess:
        """Run git where it knows no ref, remote, hook, filter or merge driver of the user's."""
        return self.repo.start(*arguments, environment=self._isolated)

    def commit(
        self,
        parents: Sequence[str],
        tree: str | None = None,
        edits: Mapping[str, Entry | None] = {},
        blobs: Sequence[bytes] = (),
    ) -> str:
        """A commit of `tree`, or else of its first parent's, with `edits`. None deletes a path."""
        stream = [b"blob\ndata %d\n%s\n" % (len(blob), blob) for blob in blobs]
        stream.append(b"commit refs/heads/trial\nmark :1\ncommitter trial <> 4000000000 +0000\n")
        stream.append(f"data 0\nfrom {parents[0]}\n".encode())
        stream += (f"merge {parent}\n".encode() for parent in parents[1:])
        if tree == self.repo.empty_tree:
            stream.append(b"deleteall\n")
        elif tree:
            stream.append(f'M 040000 {tree} ""\n'.encode())
        # Deletions first, as a folder may be taking a file's place.
        stream += (b"D " + quoted_line(path) for path, entry in edits.items() if not entry)
        stream += (
            encode_path(f"M {entry.mode} {entry.oid} ") + quoted_line(path)
            for path, entry in edits.items()
            if entry
        )
        stream.append(b"\nget-mark :1\n")
        importing = self.start("fast-import", "--quiet", "--force")
        return importing.finish(b"".join(stream)).decode().strip()

    def commit_snapshot(self, snapshot: Snapshot) -> str:
        """The snapshot as a child of its commit, or that commit if nothing differs."""
        assert snapshot.commit
        if not snapshot.changes:
            return snapshot.commit
        blobs, edits = [], {}
        for path, (_, entry) in snapshot.changes.items():
            if entry and entry.oid in snapshot.contents:
                data = snapshot.contents[entry.oid]
                if data is None:
                    data = _STAND_IN + entry.oid.encode()
                    entry = Entry(entry.mode, self.repo.object_id(data))
                    self.stand_ins.add(entry.oid)
                blobs.append(data)
            edits[path] = entry
        return self.commit([snapshot.commit], edits=edits, blobs=blobs)

    def close(self) -> None:
        self.repo.close()
        self._folder.close()


def borrowing_files(repo: Repository) -> dict[str, bytes]:
    """The files, but for HEAD, of a git folder that reads all the objects that `repo` sees."""
    common = repo.location.common_dir
    config = "[core]\nrepositoryformatversion = 1\n[extensions]\n"
    objects = repo.environment.get("GIT_OBJECT_DIRECTORY") or os.path.join(common, "objects")
    shallow = read_optional(os.path.join(common, "shallow"))
    return {
        "config": f"{config}objectformat = {repo.object_format}\n".encode(),
        "info/attributes": read_optional(os.path.join(common, "info", "attributes")) or b"",
        "objects/info/alternates": quoted_line(objects),
    } | ({"shallow": shallow} if shallow else {})


def _write_git_folder(repo: Repository, folder: str) -> None:
    files = borrowing_files(repo) | {"HEAD": b"ref: refs/heads/trial\n"}
    files["info/attributes"] += b"\n* conflict-marker-size=%d\n" % MARKER_SIZE
    os.mkdir(os.path.join(folder, "refs"))
    for name, data in files.items():
        write_atomic(os.path.join(folder, name), data, durable=False)


def _isolated_environment(repo: Repository, folder: str) -> dict[str, str]:
    """Points git at `folder`, and hides all of the user's settings but the harmless ones."""
    environment = {key: value for key, value in repo.environment.items() if "GIT_CONFIG" not in key}
    environment |= {
        "GIT_DIR": folder,
        "GIT_WORK_TREE": repo.root,
        "GIT_CONFIG_GLOBAL": os.devnull,
        "GIT_CONFIG_NOSYSTEM": "1",
    }
    kept = {name: repo.config[name] or "true" for name in _KEPT_SETTINGS if name in repo.config}
    return with_settings(environment, kept | _OWN_SETTINGS)
