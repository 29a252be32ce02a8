"""The files and folders that the intent requires must exist."""

from __future__ import annotations

from collections.abc import Iterator

from repotector.base.files import is_own_path
from repotector.base.paths import follow
from repotector.gates.finding import Finding
from repotector.gates.gate import JudgedTree, Paths, StateGate
from repotector.git.snapshot import read_file
from repotector.intent import INTENT_PATH


def find(tree: JudgedTree, paths: Paths) -> Iterator[Finding]:
    atlas = tree.atlas
    for written in tree.intent.data["structure"]["requiredPaths"]:
        path = follow("", written.replace("\\", "/")) or written
        if atlas.file(path) or atlas.children(path):
            continue
        # Our own files are not in the atlas.
        is_ours = is_own_path(path) and path.isprintable()
        if not is_ours or read_file(atlas.repo, atlas.snapshot, path) is None:
            fix = "restore it, or take it out of structure.requiredPaths in the intent"
            message = "a required path is missing"
            yield Finding("structure", "required", path, "", 0, message, fix, causes=(INTENT_PATH,))


GATE = StateGate(find, affected_paths=lambda one, other, reconsidered: None)
