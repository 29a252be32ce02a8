"""What the intent requires must exist, and no checkout is committed in place of its files."""

from __future__ import annotations

import re
from collections.abc import Iterator

from repotector.base.files import is_own_path
from repotector.base.paths import follow
from repotector.base.text import decode_path
from repotector.gates.finding import Finding
from repotector.gates.gate import JudgedChange, JudgedTree, Paths, StateGate
from repotector.git.snapshot import SUBMODULE, read_file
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


def stray_gitlinks(change: JudgedChange) -> Iterator[Finding]:
    """The new gitlinks that `.gitmodules` does not list.

    `git add -A` makes one of any worktree or clone that lies inside this one. It holds none of that
    checkout's files, and in every other clone it makes `git submodule` fail.
    """
    added = [
        path
        for path, (old, new) in change.changes.items()
        if new and new.mode == SUBMODULE and not (old and old.mode == SUBMODULE)
    ]
    if not added:
        return
    atlas = change.tree.atlas
    declared = _submodule_paths(read_file(atlas.repo, atlas.snapshot, ".gitmodules") or b"")
    message = "another checkout was added as a gitlink, which holds none of its files"
    fix = "unstage it with `git rm --cached -f PATH` and ignore it, or use `git submodule add`"
    for path in added:
        if path not in declared:
            yield Finding("structure", "gitlink", path, "", 0, message, fix)


def _submodule_paths(gitmodules: bytes) -> set[str]:
    """The `path` values, without the quotes, escapes and comments of git's configuration format."""
    value = r'(?:"(?:\\.|[^"\\\n])*+"|\\.|[^"\\#;\n])*+'
    written = re.findall(rf"(?im)(?:^|\])[ \t]*+path[ \t]*+=({value})", decode_path(gitmodules))
    return {re.sub(r'\\(.)|"', r"\1", each.strip()).rstrip("/") for each in written}


GATE = StateGate(find, affected_paths=lambda one, other, reconsidered: None, compare=stray_gitlinks)
