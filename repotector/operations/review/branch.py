"""The branch or worktree that a review is about, and what it changed."""

from __future__ import annotations

import os
from contextlib import closing
from functools import cached_property

from repotector.atlas.file_view import FileView
from repotector.base.errors import RepotectorError, did_you_mean
from repotector.base.files import is_own_path
from repotector.base.text import one_line, show_path, some
from repotector.git.checkouts import Checkout, checkouts
from repotector.git.history import is_shallow
from repotector.git.renames import find_renames
from repotector.git.repository import Repository
from repotector.git.snapshot import Snapshot, diff
from repotector.git.squashes import MergeStatuses
from repotector.merge.sides import INTEGRATION, REF, Side
from repotector.operations.merge_check.setting import MergeSetting
from repotector.symbols.code import Code
from repotector.workspace.workspace import Workspace


class Branch:
    """Some work beside its base. `workspace` shows its files, whether or not they are on disk."""

    def __init__(self, asker: Workspace, name: str = "", base: str = "") -> None:
        """Everything that is opened here closes with `asker`."""
        checkout = _checkout_named(asker, name) if name else None
        is_here = not name or bool(checkout and checkout.location == asker.location)
        home = asker if is_here or not checkout else _opened(asker, checkout.location.root)
        home.tolerating_broken_intent().look_ahead()
        self.setting = MergeSetting(home)
        asker.on_close(self.setting.close)
        self.home = self.workspace = home
        """`home` is a worktree on disk: the branch's own if it has one, or else the asker's."""
        if base:
            self.base = Side(one_line(base), INTEGRATION, Snapshot(home.repo.commit(base)))
        else:
            self.base = self._integration(asker)
        if name and not checkout:
            self.side = self._unchecked_out(name)
            self.workspace = _opened(asker, asker.root).tolerating_broken_intent()
            self.workspace.repo, self.workspace.atlases = home.repo, home.atlases
            self.workspace.snapshot = self.side.snapshot
        else:
            self.side = self.setting.own_side(self.base)
        if error := self.base.error or self.side.error:
            raise error
        self.repo, self.snapshot = home.repo, self.side.snapshot
        self.tip, self.base_tip = str(self.snapshot.commit), str(self.base.snapshot.commit)
        status = self.side.status
        self.squashed = status.squashed if status else None
        if not (status and status.fork):
            raise _no_common_history(self.repo, self.side.name, self.base.name)
        self.fork = status.fork
        self.since = Snapshot(self.squashed or self.fork)
        """What the base already has of it."""
        self.changes = diff(self.repo, self.since, self.snapshot)
        self.paths = sorted(path for path in self.changes if not is_own_path(path))
        """The changed files, without Repotector's own."""

    def _integration(self, asker: Workspace) -> Side:
        """The work under review does not choose its own base: another checkout's intent does."""
        home, first = self.home, self.setting.worktrees[0]
        if home is asker and first.location != home.location and not first.is_lost:
            asker = _opened(asker, first.location.root)
        intents = (each.tolerating_broken_intent().intent for each in (home, asker))
        named = {intent.data["integrationBranch"] for intent in intents}
        if len(named) == 1 or not asker.is_set_up:
            return self.setting.integration
        with closing(MergeSetting(asker)) as theirs:
            return theirs.integration

    def _unchecked_out(self, name: str) -> Side:
        repo, base = self.home.repo, self.base.snapshot.commit
        commit = repo.find_commit(f"refs/heads/{name}") or repo.find_commit(name)
        if commit is None:
            known = repo.run("for-each-ref", "--format=%(refname:short)", "refs/heads")
            hint = did_you_mean(name, known.decode(errors="replace").split(), "see `git branch`")
            raise RepotectorError(f'there is no branch or worktree "{one_line(name)}"', hint)
        status = MergeStatuses(repo, base).of(commit) if base else None
        return Side(one_line(name), REF, Snapshot(commit), status)

    @cached_property
    def code(self) -> Code:
        return Code(self.workspace.atlas)

    @cached_property
    def former_code(self) -> Code:
        return Code(self.workspace.atlases.derive(self.code.atlas, self.since))

    @cached_property
    def views(self) -> tuple[FileView, FileView]:
        """Its files before and after."""
        atlas = self.code.atlas
        return FileView.of_parent(atlas, self.former_code.atlas), FileView(atlas)

    @cached_property
    def moved_from(self) -> dict[str, str]:
        """Each path that a file was moved to, with the old one."""
        if all(new for _, new in self.changes.values()):
            return {}
        return find_renames(self.repo, self.since, self.snapshot)


def _no_common_history(repo: Repository, name: str, base: str) -> RepotectorError:
    hint = "run `git fetch --unshallow`" if is_shallow(repo) else "name another with --base"
    return RepotectorError(f"this clone has no commit that {name} and {base} share", hint)


def _opened(asker: Workspace, root: str) -> Workspace:
    workspace = Workspace(root)
    asker.on_close(workspace.close)
    return workspace


def _checkout_named(asker: Workspace, name: str) -> Checkout | None:
    """The worktree that has this branch, or else the one in this folder or with its name."""
    known = checkouts(asker.repo)
    branch = name.removeprefix("refs/heads/")
    if found := [each for each in known if each.branch == branch]:
        return found[0]
    if asker.repo.find_commit(f"refs/heads/{branch}"):
        return None
    folder = os.path.realpath(os.path.join(asker.folder, name))
    ending = os.sep + os.path.normpath(name.removesuffix(" (detached)"))
    found = [each for each in known if each.location.root == folder]
    found = found or [each for each in known if each.location.root.endswith(ending)]
    if len(found) > 1:
        roots = some([each.location.root for each in found])
        raise RepotectorError(f"{show_path(name)} could mean {roots}", "give more of its path")
    return found[0] if found else None
