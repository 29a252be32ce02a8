"""Binds a visit to a goal, and answers with what it should know before it starts."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

from repotector.base.errors import RepotectorError
from repotector.base.scrubbing import scrubbed_line
from repotector.base.text import count, one_line, some
from repotector.intent.zones import Zone
from repotector.operations.claim import Grant, request, zones_of
from repotector.operations.decisions.served import Served, served_records
from repotector.operations.result import Verdicts
from repotector.operations.resume import resume
from repotector.operations.verdicts import gates_judgement, merge_judgement
from repotector.register.visits import Visit
from repotector.visits.briefing import quoted
from repotector.visits.evidence import Judgement
from repotector.visits.lookup import still_open
from repotector.visits.names import named
from repotector.visits.presence import mission_data
from repotector.workspace.register_access import connect_now, in_worktree
from repotector.workspace.workspace import Workspace

_MOST_CRITERIA = 50


class MissionBriefing(NamedTuple):
    mission: dict[str, Any]
    gates: Judgement
    merge: Judgement
    protected: Sequence[str]
    grant: Grant | None
    served: Served

    @property
    def exit_status(self) -> int:
        return self.grant.exit_status if self.grant else 0

    @property
    def verdicts(self) -> Verdicts:
        checks = {"gates": self.gates.verdict, "trial merge": self.merge.verdict}
        stated = {f"{label}: {verdict}": verdict for label, verdict in checks.items()}
        return stated | (self.grant.verdicts if self.grant else {})

    def text(self) -> str:
        mission = self.mission
        criteria = count(len(mission["acceptance"]), "criterion", "criteria")
        lists = (("protected", self.protected), ("forbidden", mission["forbiddenPaths"]))
        return "\n".join(
            [
                f"mission: {quoted(mission['goal'], 300)} ({mission['risk']} risk, {criteria})",
                *(self.grant.lines() if self.grant else ()),
                f"gates: {self.gates.headline}",
                f"trial merge: {self.merge.headline}",
                *(f"{title}: {one_line(some(paths, 12), 500)}" for title, paths in lists if paths),
                *self.served.lines,
                "Report on each criterion when you depart, by its words or its number.",
            ]
        )

    def data(self) -> dict[str, Any]:
        claim = self.grant.data() if self.grant else {"granted": None, "conflicts": []}
        return {
            "missionAccepted": True,
            **mission_data(self.mission),
            **claim,
            "verdict": self.gates.verdict,
            "gates": self.gates.headline,
            "mergeVerdict": self.merge.verdict,
            "merge": self.merge.headline,
            "protectedPaths": self.protected,
            "records": self.served.records,
        }


def declare_mission(
    workspace: Workspace,
    visit_id: str,
    goal: str,
    acceptance: Sequence[str],
    claim_paths: Sequence[str] = (),
    forbidden_paths: Sequence[str] = (),
    risk: str = "medium",
) -> MissionBriefing:
    """Sets or replaces the visit's mission. It stands even if its claim is refused."""
    if len(acceptance) > _MOST_CRITERIA:
        raise RepotectorError(f"a mission has at most {_MOST_CRITERIA} acceptance criteria")
    criteria = list(dict.fromkeys(filter(None, (scrubbed_line(each, 300) for each in acceptance))))
    claimed, forbidden = zones_of(workspace, claim_paths), zones_of(workspace, forbidden_paths)
    if any(zone.definition for zone in forbidden):
        raise RepotectorError("a mission cannot forbid one definition", "forbid its whole file")
    mission = {
        "goal": scrubbed_line(goal, 500),
        "acceptance": criteria,
        "claimPaths": [zone.name for zone in claimed],
        "forbiddenPaths": [zone.name for zone in forbidden],
        "forbiddenZones": forbidden,
        "risk": risk,
    }
    if not (mission["goal"] and criteria):
        raise RepotectorError("a mission needs a goal and at least one acceptance criterion")
    connect_now(workspace)
    visit = resume(workspace, visit_id)
    return in_worktree(workspace, visit, lambda there: _begin(there, visit, mission, claimed))


def _begin(
    workspace: Workspace, visit: Visit, mission: dict[str, Any], claimed: list[Zone]
) -> MissionBriefing:
    gates, merge = gates_judgement(workspace), merge_judgement(workspace)
    try:
        protected = workspace.intent.data["protect"]["paths"]
    except RepotectorError:
        protected = []  # The verdict names the cause.
    paths = [zone.name.removesuffix(f":{zone.definition}") for zone in claimed]
    served = served_records(workspace, visit.id, mission["goal"], paths, 2000)
    grant = request(workspace, visit, claimed, one_line(mission["goal"])) if claimed else None
    register = workspace.register
    with register.transaction:
        current = still_open(workspace, visit)._replace(mission=mission)
        register.visits.declare(named(register.visits, current), mission)
    return MissionBriefing(mission, gates, merge, protected, grant, served)
