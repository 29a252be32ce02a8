"""Merges as the user's `git merge` would, with their drivers and `rerere`, away from their files.

Only landing does this. A trial merge runs no program of the user's.
"""

from __future__ import annotations

import os
import shutil
from functools import cached_property

from repotector.base.files import write_atomic
from repotector.git.merge_tree import BASE, OURS, THEIRS, Clash, MergedTree, merge_tree
from repotector.git.private_objects import MARKER_SIZE, PrivateObjects, borrowing_files
from repotector.git.process import GitProcess, with_settings
from repotector.git.repository import TooLargeError, join_fields, split_fields
from repotector.git.scratch import ScratchFolder
from repotector.git.snapshot import Entry, Snapshot, entry_at, read_blob

_KEPT_SETTINGS = ("merge.", "diff.", "core.attributesfile", "core.ignorecase")
_OWN_SETTINGS = {"rerere.enabled": "true", "rerere.autoUpdate": "true", "core.fsync": "none"}
# `git merge-file` exits with the number of conflicts, up to this.
_MOST_CONFLICTS = 127


class MergeFolder:
    """A throwaway worktree with the `.gitattributes` of `base`. It writes among `objects`."""

    def __init__(self, objects: PrivateObjects, base: str) -> None:
        self._objects = objects
        self._repo = repo = objects.repo
        self._folder = ScratchFolder()
        self._root = self._folder.path
        self._git_dir = os.path.join(self._root, ".git")
        kept = {k: v or "true" for k, v in repo.config.items() if k.startswith(_KEPT_SETTINGS)}
        places = {
            "GIT_DIR": self._git_dir,
            "GIT_WORK_TREE": self._root,
            "GIT_INDEX_FILE": os.path.join(self._git_dir, "index"),
        }
        self._environment = with_settings(
            repo.unfiltered_environment | places, kept | _OWN_SETTINGS
        )
        os.makedirs(os.path.join(self._git_dir, "refs"))
        for name, data in (borrowing_files(repo) | {"HEAD": f"{base}\n".encode()}).items():
            write_atomic(os.path.join(self._git_dir, name), data, durable=False)
        listed = split_fields(repo.run("ls-tree", "-r", "-z", "--name-only", base))
        # A driver may be a script of the project's, or read the project's files.
        if not repo.subsections("merge", "driver"):
            listed = [path for path in listed if os.path.basename(path) == ".gitattributes"]
        if listed:
            self._run("read-tree", base)
            self._run("checkout-index", "-z", "--stdin", stdin=join_fields(listed))

    def merge(self, ours: str, theirs: str) -> MergedTree:
        return merge_tree(self._objects, ours, theirs, self._start)

    def recorded_resolutions(self, merged: MergedTree) -> dict[str, Entry]:
        """The conflicted files that `rerere` resolves, as the user once did by hand."""
        clashes = [clash for clash in merged.clashes if clash.has_two_texts]
        if not (clashes and self._has_recordings):
            return {}
        paths = [clash.path for clash in clashes]
        self._run("read-tree", merged.tree)
        self._run("checkout-index", "--force", "-z", "--stdin", stdin=join_fields(paths))
        stages = [
            f"{entry.mode} {entry.oid} {stage}\t{clash.path}"
            for clash in clashes
            for stage, entry in clash.stages.items()
        ]
        self._run("read-tree", "--empty")
        self._run("update-index", "-z", "--index-info", stdin=join_fields(stages))
        self._run("rerere")
        listing = split_fields(self._run("ls-files", "--stage", "-z"))
        # Left as it is, the list of open conflicts would make the next call record a resolution.
        write_atomic(os.path.join(self._git_dir, "MERGE_RR"), b"", durable=False)
        rows = ((head.split(" "), path) for head, _, path in (r.partition("\t") for r in listing))
        return {path: Entry(mode, oid) for (mode, oid, stage), path in rows if stage == "0"}

    @cached_property
    def _has_recordings(self) -> bool:
        """Whether `rerere` is on. It is given a copy of the recordings, since it adds to them."""
        recordings = os.path.join(self._repo.location.common_dir, "rr-cache")
        if not (self._repo.is_on("rerere.enabled", default=True) and os.path.isdir(recordings)):
            return False
        shutil.copytree(recordings, os.path.join(self._git_dir, "rr-cache"))
        return True

    def _is_merged_as_text(self, path: str) -> bool:
        """Whether no attribute gives the path a driver, or forbids merging it."""
        answer = self._run("check-attr", "-z", "--stdin", "merge", stdin=join_fields([path]))
        return split_fields(answer)[2] in ("unspecified", "set", "text")

    def with_three_sides(self, clash: Clash) -> bytes | None:
        """The file with long markers around each conflict, and the base's lines between them.

        None unless both sides edited one text, which git is free to merge.
        """
        is_edited = clash.kind == "contents" and clash.has_two_texts and BASE in clash.stages
        if not (is_edited and self._is_merged_as_text(clash.path)):
            return None
        files = [os.path.join(self._git_dir, f"stage-{stage}") for stage in (OURS, BASE, THEIRS)]
        for file, stage in zip(files, (OURS, BASE, THEIRS), strict=True):
            try:
                text = read_blob(self._repo, Snapshot(None), clash.stages[stage].oid)
            except TooLargeError:
                return None
            if b"\0" in text:
                return None
            write_atomic(file, text, durable=False)
        arguments = ("merge-file", "--stdout", "--diff3", f"--marker-size={MARKER_SIZE}", *files)
        return self._start(*arguments).finish(ok=range(_MOST_CONFLICTS + 1))

    def entry_for(self, merged: MergedTree, path: str, data: bytes) -> Entry:
        """Stores new content for a file of the merge, which keeps its merged mode."""
        entry = entry_at(self._repo, Snapshot(merged.tree), path)
        assert entry
        stored = self._run("hash-object", "-w", "--no-filters", "--stdin", stdin=data)
        return entry._replace(oid=stored.decode().strip())

    def _start(self, *arguments: str) -> GitProcess:
        return GitProcess(self._root, arguments, self._environment)

    def _run(self, *arguments: str, stdin: bytes = b"") -> bytes:
        return self._start(*arguments).finish(stdin)

    def close(self) -> None:
        self._folder.close()
