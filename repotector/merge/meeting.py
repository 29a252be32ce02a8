"""Brings two sides to a common point, so that only their own changes meet.

Merged as they are, two branches that left the integration branch on different days would also
bring its commits in between. So the older is first brought up to the newer one's starting point.
"""

from __future__ import annotations

from typing import NamedTuple

from repotector.base.errors import RepotectorError
from repotector.git.history import is_shallow, merge_base
from repotector.git.merge_tree import OURS, merge_tree
from repotector.git.private_objects import PrivateObjects
from repotector.merge.markers import MarkedMerge
from repotector.merge.sides import INTEGRATION, Side


class Meeting(NamedTuple):
    """Three commits, some of them private."""

    base: str
    ours: str
    theirs: str


class Meetings:
    def __init__(self, objects: PrivateObjects, integration: str | None) -> None:
        self._objects = objects
        self._integration = integration
        self._commits: dict[tuple[str, str, str], str] = {}

    def commit_of(self, side: Side) -> str:
        """The side as a commit, uncommitted work included."""
        key = side.name, side.root, ""
        if key not in self._commits:
            self._commits[key] = self._objects.commit_snapshot(side.snapshot)
        return self._commits[key]

    def between(self, ours: Side, theirs: Side) -> Meeting:
        if theirs.kind == INTEGRATION:
            one, other = self.commit_of(ours), self.commit_of(theirs)
            # Past a squash, what is uncommitted is all that the worktree would bring.
            if ours.standing and ours.standing.squashed == ours.snapshot.commit:
                other = self._with_squashed(other, ours)
        elif point := self._common_point(ours, theirs):
            one, other = self._brought_to(point, ours), self._brought_to(point, theirs)
        else:
            one, other = self.commit_of(ours), self.commit_of(theirs)
        repo = self._objects.repo
        base = merge_base(repo, one, other)
        if base is None:
            raise RepotectorError(
                f"{ours.name} and {theirs.name} have no merge base in this clone",
                "it is shallow: run `git fetch --unshallow`"
                if is_shallow(repo)
                else "their histories are unrelated: name a target that shares a commit",
            )
        return Meeting(base, one, other)

    def _common_point(self, ours: Side, theirs: Side) -> str | None:
        if not (ours.standing and ours.standing.fork and theirs.standing and theirs.standing.fork):
            return None
        if ours.standing.squashed or theirs.standing.squashed:
            return self._integration
        forks = [ours.standing.fork, theirs.standing.fork]
        older = forks[0] if forks[0] == forks[1] else merge_base(self._objects.repo, *forks)
        if older not in forks:
            return self._integration
        return forks[1] if older == forks[0] else forks[0]

    def _brought_to(self, point: str, side: Side) -> str:
        """Where the side conflicts with `point` it keeps its own lines: that is another trial's."""
        assert side.standing
        commit = self.commit_of(side)
        key = side.name, side.root, point
        if side.standing == (point, None):
            return commit
        if key not in self._commits:
            merged = merge_tree(self._objects, commit, self._with_squashed(point, side))
            # Its squashed commits are in `point` already, and must not count as a shared base.
            parents = [point] if side.standing.squashed else [commit, point]
            self._commits[key] = MarkedMerge(self._objects, merged).settled(OURS, parents)
        return self._commits[key]

    def _with_squashed(self, commit: str, side: Side) -> str:
        """`commit`, as if the side's squashed commits had been merged into it."""
        squashed = side.standing and side.standing.squashed
        return self._objects.commit([commit, squashed]) if squashed else commit
