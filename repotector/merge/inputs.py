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


class MergeInputs(NamedTuple):
    """The commits that git is given to merge, and their merge base. Some may be private."""

    base: str
    ours: str
    theirs: str


class InputMaker:
    """Makes the commits for each pair of sides, and reuses them in later trials."""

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

    def between(self, ours: Side, theirs: Side) -> MergeInputs:
        if theirs.kind == INTEGRATION:
            one, other = self.commit_of(ours), self.commit_of(theirs)
            # Past a squash, what is uncommitted is all that the worktree would bring.
            if ours.status and ours.status.squashed == ours.snapshot.commit:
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
        return MergeInputs(base, one, other)

    def _common_point(self, ours: Side, theirs: Side) -> str | None:
        if not (ours.status and ours.status.fork and theirs.status and theirs.status.fork):
            return None
        if ours.status.squashed or theirs.status.squashed:
            return self._integration
        one, other = ours.status.fork, theirs.status.fork
        older = one if one == other else merge_base(self._objects.repo, one, other)
        if older not in (one, other):
            return self._integration
        return other if older == one else one

    def _brought_to(self, point: str, side: Side) -> str:
        """A commit of the side merged with `point`.

        The side wins any conflict, since the trial against the integration branch reports those.
        """
        assert side.status
        commit = self.commit_of(side)
        key = side.name, side.root, point
        if side.status.fork == point and not side.status.squashed:
            return commit
        if key not in self._commits:
            merged = merge_tree(self._objects, commit, self._with_squashed(point, side))
            # Its squashed commits are in `point` already, and must not count as a shared base.
            parents = [point] if side.status.squashed else [commit, point]
            self._commits[key] = MarkedMerge(self._objects, merged).settled(OURS, parents)
        return self._commits[key]

    def _with_squashed(self, commit: str, side: Side) -> str:
        """A commit like `commit` that also has the side's squashed commits as ancestors."""
        squashed = side.status and side.status.squashed
        return self._objects.commit([commit, squashed]) if squashed else commit
