"""Who is at work in which worktree, and who holds which paths.

A trial merge goes ahead even if that cannot be read.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from repotector.base.errors import RepotectorError
from repotector.base.text import one_line
from repotector.register.claims import Claim
from repotector.register.visits import Visit
from repotector.register.work import Work, WorkBoard
from repotector.visits.presence import holders
from repotector.visits.unpushed import post_work
from repotector.workspace.workspace import Workspace


class Occupants(NamedTuple):
    visits: Sequence[Visit] = ()
    held: Mapping[str, list[Claim]] = {}
    note: str = ""
    remote: Sequence[tuple[Visit, Work]] = ()

    @property
    def roots(self) -> set[str]:
        return {visit.worktree for visit in self.visits}

    def inside(self, root: str) -> list[str]:
        return [one_line(visit.who, 40) for visit in self.visits if root and visit.worktree == root]

    def with_holders(self, workspace: Workspace, paths: set[str]) -> Occupants:
        """The same, with the claims on these paths."""
        if self.note or not paths:
            return self
        try:
            return self._replace(held=holders(workspace, paths))
        except RepotectorError as error:
            return self._replace(note=f"who holds a path is not shown: {error.message}")

    def seen_from(self, root: str) -> Occupants:
        """The same, without the claims that were made in the worktree at `root`."""
        held = {
            path: [claim for claim in claims if not claim.visit.id or claim.visit.worktree != root]
            for path, claims in self.held.items()
        }
        return self._replace(held=held)


def read_occupants(workspace: Workspace) -> Occupants:
    register = workspace.register
    unseen = "other clones' work was not tried"
    try:
        visits, board = register.visits.live(), WorkBoard(register.backend)
        post_work(workspace, visits)
        remote = [(visit, board.of(visit)) for visit in visits if visit.is_remote]
    except RepotectorError as error:
        lost = unseen if register.is_shared else "who is inside is not shown"
        return Occupants(note=f"{lost}: {error.message}")
    if register.is_copy:
        return Occupants(visits, note=f"{unseen}: the team's register is unreachable")
    return Occupants(visits, remote=remote)
