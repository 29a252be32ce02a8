"""Merges two commits away from any index or file."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import NamedTuple

from repotector.base.errors import RepotectorError
from repotector.base.text import decode, one_line
from repotector.git.paths import attribute
from repotector.git.private_objects import PrivateObjects
from repotector.git.process import INSTALL_GIT, OLDEST_GIT, GitError, GitProcess
from repotector.git.repository import Repository, split_fields
from repotector.git.snapshot import Entry

BASE, OURS, THEIRS = 1, 2, 3


class Clash(NamedTuple):
    """A conflict as git reports it."""

    path: str
    kind: str
    """Git's word for it: `contents`, `modify/delete`, `rename/rename`."""
    message: str
    stages: dict[int, Entry]

    @property
    def has_two_texts(self) -> bool:
        """Whether both sides have a regular file at the path."""
        return all(stage in self.stages and self.stages[stage].is_file for stage in (OURS, THEIRS))


class MergedTree(NamedTuple):
    ours: str
    theirs: str
    tree: str
    """The id of the merged tree, in which conflicted files hold markers."""
    clashes: list[Clash]


def require_merge_tree(repo: Repository) -> None:
    version = re.search(r"(\d+)\.(\d+)", decode(repo.run("--version")))
    if version and tuple(map(int, version.groups())) < OLDEST_GIT:
        raise RepotectorError(f"git {version[0]} cannot merge without touching files", INSTALL_GIT)


def merge_tree(
    objects: PrivateObjects, ours: str, theirs: str, start: Callable[..., GitProcess] | None = None
) -> MergedTree:
    """Merges two commits among the private objects. A conflict is a result, not an error.

    `start` starts git, if that is to see more of the user's settings than the harmless ones.
    """
    merging = (start or objects.start)("merge-tree", "--write-tree", "-z", ours, theirs)
    try:
        fields = split_fields(merging.finish(ok=(0, 1)))
    except GitError as error:
        raise GitError(error.message, objects.repo.missing_object_hint) from None
    if not fields:
        # Git also exits with 1 when it cannot read a commit.
        raise GitError("git merge-tree could not read both sides", objects.repo.missing_object_hint)
    tree, *report = fields
    return MergedTree(ours, theirs, tree, _clashes(report) if merging.process.returncode else [])


def _clashes(fields: list[str]) -> list[Clash]:
    """The conflicts in the output of `git merge-tree`.

    Git lists the stages of each conflicted file, then an empty field, then its messages.
    """
    end = fields.index("")
    stages: dict[str, dict[int, Entry]] = {}
    for field in fields[:end]:
        header, _, path = field.partition("\t")
        mode, oid, stage = header.split(" ")
        stages.setdefault(path, {})[int(stage)] = Entry(mode, oid)
    messages = _conflict_messages(fields[end + 1 :])
    # A conflict over a folder's new name lists no file.
    paths = list(stages) or list(messages)[:1] or ["."]
    no_message = ("contents", "")
    return [Clash(path, *messages.get(path, no_message), stages.get(path, {})) for path in paths]


def _conflict_messages(fields: list[str]) -> dict[str, tuple[str, str]]:
    """The kind and wording of the first conflict on each path."""
    messages: dict[str, tuple[str, str]] = {}
    start = 0
    while start < len(fields) and fields[start].isdigit():
        end = start + 1 + int(fields[start])
        kind, message = fields[end : end + 2]
        if kind.startswith("CONFLICT"):
            wording = one_line(message.partition("): ")[2] or message, 600)
            for path in fields[start + 1 : end]:
                messages.setdefault(path, (kind.removeprefix("CONFLICT").strip(" ()"), wording))
        start = end + 2
    return messages


def merge_drivers(repo: Repository, paths: list[str]) -> dict[str, str]:
    """The paths that `git merge` would hand to a program of the user's, with its name."""
    defined = repo.subsections("merge", "driver")
    if not defined or not paths:
        return {}
    default = repo.config.get("merge.default", "")
    named = attribute(repo, "merge", paths).items()
    drivers = {path: default if name == "unspecified" else name for path, name in named}
    return {path: name for path, name in drivers.items() if name in defined}
