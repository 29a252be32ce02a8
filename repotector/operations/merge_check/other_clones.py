"""The live visits of other clones: what of their work can be merged here, and what cannot yet."""

from __future__ import annotations

import time
from collections.abc import Iterator, Sequence
from functools import cache, partial
from typing import Any, NamedTuple

from repotector.base.errors import RepotectorError
from repotector.base.text import count, one_line, show_path, some
from repotector.git.branches import RemoteBranch, last_fetched, paths_beyond, remote_branches
from repotector.git.repository import Repository
from repotector.git.snapshot import Snapshot
from repotector.git.squashes import MergeStatuses
from repotector.merge.sides import FETCHED, Side
from repotector.register.visits import Visit
from repotector.register.work import Work
from repotector.visits.briefing import ago, iso_time
from repotector.visits.presence import holder_data, holder_name


class RemoteVisit(NamedTuple):
    visit: Visit
    work: Work
    branch: RemoteBranch | None
    fetched_at: int | None
    """When this clone last saw `branch` on the remote, in seconds since 1970."""
    shared: list[str]
    """The files that it has changed without pushing, and that this worktree has changed too."""

    @property
    def is_behind(self) -> bool:
        """Whether its clone knows the branch at another commit than ours does."""
        return bool(self.work.pushed) and self.work.pushed != (self.branch and self.branch.commit)

    def lines(self) -> Iterator[str]:
        name = holder_name(self.visit)
        if self.shared:
            files = one_line(some(self.shared, 8), 500)
            yield f"warning: {name} has not pushed its changes to files changed here too: {files}"
        if self.work.omitted:
            yield f"note: {name} has {count(self.work.omitted, 'more unpushed file')}, not compared"
        if self.branch is None:
            lack = "is not fetched here; run `git fetch`" if self.work.pushed else "is not pushed"
            yield f"note: {name} was not tried, because its branch {lack}"
            return
        now = int(time.time() * 1000)
        age = ago(self.fetched_at * 1000, now) if self.fetched_at else "at an unknown time"
        news = "; its clone has another commit there, so run `git fetch`" if self.is_behind else ""
        yield f"note: {name} is seen as {one_line(self.branch.name, 80)}, fetched {age}{news}"

    def data(self) -> dict[str, Any]:
        visit, branch = self.visit, self.branch
        return {
            **holder_data(visit),
            "ref": branch and branch.name,
            "fetchedAt": iso_time(self.fetched_at * 1000) if self.fetched_at else None,
            "committedAt": branch and iso_time(branch.committed * 1000),
            "needsFetch": self.is_behind,
            "unpushedOverlap": self.shared,
            "unpushedAt": iso_time(self.work.at) if self.work.at else None,
        }


def remote_visits(
    repo: Repository, here: Side, integration: Side, working: Sequence[tuple[Visit, Work]]
) -> list[RemoteVisit]:
    """Each visit with its fetched branch. Those that share files with this worktree come first."""
    if not working:
        return []
    fetched = remote_branches(repo)
    own_paths = _own_paths(repo, here, integration)
    fetch_time = cache(partial(last_fetched, repo))
    found = []
    for visit, work in working:
        branch = fetched.get(work.pushed_as) or fetched.get(visit.branch)
        shared = sorted(own_paths.intersection(work.unpushed))
        found.append(RemoteVisit(visit, work, branch, branch and fetch_time(branch), shared))
    return sorted(found, key=lambda each: not each.shared)


def fetched_sides(repo: Repository, remote: Sequence[RemoteVisit], integration: Side) -> list[Side]:
    """A side to merge for each fetched branch of these visits that holds unmerged work."""
    tip = integration.snapshot.commit
    statuses = MergeStatuses(repo, tip) if remote and tip else None
    places = {each.branch: each.visit.worktree for each in remote if each.branch}
    sides: list[Side] = []
    for branch, place in sorted(places.items()):
        # A root tells the sides of a matrix apart, and one worktree may have had two branches.
        is_taken = any(side.root == place for side in sides)
        root = branch.name if is_taken else place
        side = Side(show_path(branch.name), FETCHED, Snapshot(branch.commit), root=root)
        try:
            sides.append(side._replace(status=statuses.of(branch.commit) if statuses else None))
        except RepotectorError as error:
            sides.append(side._replace(error=error))
    if statuses:
        statuses.save()
    return [side for side in sides if side.holds_work]


def _own_paths(repo: Repository, here: Side, integration: Side) -> set[str]:
    """The paths of this worktree's changes that others may lack: unpushed, or pushed and not
    merged."""
    paths = {*here.snapshot.changes, *paths_beyond(repo)}
    if merged := (here.status and here.status.squashed) or integration.snapshot.commit:
        paths |= paths_beyond(repo, merged)
    return paths
