"""Tools that tell other agents where a visit works, and to what end."""

from __future__ import annotations

from typing import Literal

from repotector.operations.result import Result
from repotector.server.tool import WRITES, Arguments, Call, Tool


class Wanted(Arguments):
    paths: list[str]
    reason: str = ""


class Mission(Arguments):
    goal: str
    acceptance: list[str]
    claimPaths: list[str] = []
    forbiddenPaths: list[str] = []
    risk: Literal["low", "medium", "high"] = "medium"


def _claim(call: Call, given: Wanted) -> Result:
    from repotector.operations.claim import claim

    return claim(call.workspace, call.visit, given.paths, given.reason)


def _release(call: Call, given: Arguments) -> Result:
    from repotector.operations.claim import release

    return release(call.workspace, call.visit)


def _declare_mission(call: Call, given: Mission) -> Result:
    from repotector.operations.mission import declare_mission

    bounds = (given.claimPaths, given.forbiddenPaths, given.risk)
    return declare_mission(call.workspace, call.visit, given.goal, given.acceptance, *bounds)


TOOLS = (
    Tool("claim", "Reserve paths, globs or file:Name before editing.", Wanted, _claim, WRITES),
    Tool("release", "Give up your claims.", Arguments, _release, WRITES),
    Tool(
        "declare_mission",
        "State your goal and criteria, claim paths, and get a briefing for the task.",
        Mission,
        _declare_mission,
        WRITES,
    ),
)
