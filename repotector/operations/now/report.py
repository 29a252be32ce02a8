"""All of Now in one answer, for the command line. The control room asks for each part alone."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, NamedTuple

from repotector.base.errors import CorruptCacheError, RepotectorError
from repotector.base.text import count, cut_to_fit, one_line, show_path, some
from repotector.operations.now.agents import Agent, named_with, task_of
from repotector.operations.now.collisions import Collisions, collisions
from repotector.operations.now.lost import lost_lately
from repotector.operations.now.need import UNKNOWN, Need, could_not_tell, ranked
from repotector.operations.now.own_verdict import HELD, NO_WORK
from repotector.operations.now.waiting import Roster, roster
from repotector.operations.now.worktrees import Worktree, Worktrees, worktrees
from repotector.visits.briefing import ago, quoted
from repotector.workspace.workspace import Workspace

_BUDGET = 5000
_WORDS = {HELD: "needs approval", NO_WORK: "no changes"}


class Now(NamedTuple):
    needs: list[Need]
    roster: Roster
    worktrees: Worktrees
    collisions: Collisions

    @property
    def exit_status(self) -> int:
        kinds = {need.kind for need in self.needs}
        return 2 if kinds == {UNKNOWN} else int(bool(kinds))

    def text(self) -> str:
        lines = ["Nothing needs you."]
        if self.needs:
            items = ["  " + "\n  ".join(need.lines()) for need in self.needs]
            lines = [f"Needs you ({len(items)}):", *cut_to_fit(items, _BUDGET)]
        rows = list(self._rows())
        lines.append(f"{count(len(self.roster.agents), 'agent')} at work{':' if rows else '.'}")
        return "\n".join([*lines, *cut_to_fit(rows, _BUDGET)])

    def data(self) -> dict[str, Any]:
        parts = self.collisions.data() | self.roster.data()
        del parts["isPartial"]
        listed = [each.data() for each in self.worktrees.all]
        return parts | {"worktrees": listed, "needs": [need.data() for need in self.needs]}

    def _rows(self) -> Iterator[str]:
        by_root = {each.side.root: each for each in self.worktrees.all}
        for agent in self.roster.agents:
            yield self._row(agent, by_root.get(agent.visit.worktree))
        for each in self.worktrees.all:
            if not each.inside:
                yield f"  {_verdict(each):<15}{each.side.name}; nobody is inside"

    def _row(self, agent: Agent, worktree: Worktree | None) -> str:
        visit, queue = agent.visit, self.roster.queue
        entry = next((each for each in queue.entries if each.branch == visit.branch), None)
        facts = (
            named_with(agent.where, [one_line(visit.who, 40)]),
            f"visit {visit.id}" if visit.id else ".psx lease",
            task_of(visit) and quoted(task_of(visit), 60),
            visit.id and f"active {ago(visit.seen, self.roster.now)}",
            agent.claims and f"holds {some([show_path(each.zone.name) for each in agent.claims])}",
            entry and f"{queue.state_of(entry)} {queue.place_of(entry) or ''}".rstrip(),
        )
        return f"  {_verdict(worktree):<15}{'; '.join(str(fact) for fact in facts if fact)}"


def now(workspace: Workspace) -> Now:
    inside, judged, tried = roster(workspace), worktrees(workspace), collisions(workspace)
    try:
        lost = lost_lately(workspace)
    except CorruptCacheError:
        raise
    except RepotectorError as error:
        lost = [could_not_tell(error.message, error.hint)]
    return Now(ranked([*inside.needs, *judged.needs, *tried.needs, *lost]), inside, judged, tried)


def _verdict(worktree: Worktree | None) -> str:
    own = worktree and worktree.own
    return _WORDS.get(own.verdict, own.verdict) if own else "not seen"
