"""Judges the commits of a real history in one process, as `gates --base` does."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

from benchmarks.common import REPOTECTOR, git, run, scratch_clone
from repotector.gates.gate import gate_names
from repotector.gates.judge import judge
from repotector.gates.policies import policy_on_disk
from repotector.gates.verdict import Verdict
from repotector.git.snapshot import Snapshot
from repotector.workspace.workspace import Workspace


class History:
    """A throwaway clone that was set up some commits back."""

    def __init__(self, clone: Path, commits: list[str], workspace: Workspace) -> None:
        self.clone = clone
        self.commits = commits
        """The first-parent line, oldest first."""
        self.repo = workspace.repo
        self._store = workspace.atlases
        self._policy = policy_on_disk(workspace.repo)

    def verdict(self, candidate: Snapshot, parent: str, gates: Collection[str] = ()) -> Verdict:
        """What these gates say of the change, or else all of them."""
        without = set(gate_names()) - set(gates) if gates else ()
        atlas, parents = self._store.atlas(candidate), [Snapshot(parent)]
        return judge(self._store, atlas, parents, self._policy, review=True, without=without)


@contextmanager
def history_of(source: Path, length: int) -> Iterator[History]:
    walk = ("--first-parent", f"-{length + 1}", "HEAD")
    with scratch_clone(source) as clone:
        commits = git(clone, "rev-list", *walk).split()[::-1]
        stand_in_for_missing_blobs(clone, walk)
        git(clone, "checkout", "--quiet", "--detach", commits[0])
        run([REPOTECTOR, "init", "--local"], clone)
        with Workspace(str(clone)) as workspace:
            yield History(clone, commits, workspace)


def stand_in_for_missing_blobs(clone: Path, walk: tuple[str, ...]) -> None:
    """A mirror may leave out very large files. They are read as empty."""
    empty = git(clone, "hash-object", "-w", "--stdin")
    for line in git(clone, "rev-list", "--objects", "--missing=print", *walk).splitlines():
        if line.startswith("?"):
            git(clone, "update-ref", f"refs/replace/{line[1:]}", empty)
