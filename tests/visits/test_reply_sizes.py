"""No default reply passes 8,000 characters, however busy the register."""

import json

import pytest

from repotector.intent.zones import Zone
from repotector.visits.arrival import new_visit
from repotector.workspace.workspace import Workspace
from tests.support.mcp import connect
from tests.support.visits import Visitor

WORDS = "a long sentence " * 400
FOLDER = "/".join(["a-long-name-" * 3] * 2)


def paths(stem, number):
    return [f"{FOLDER}/{stem}-{index}-{'x' * 40}.txt" for index in range(number)]


@pytest.fixture
def busy(shop):
    """200 are inside with 4,000 claims, and 200 have left with long summaries."""
    with Workspace(str(shop.path)) as workspace, (register := workspace.register).transaction:
        pattern = new_visit(workspace, WORDS, WORDS, WORDS)._replace(branch=WORDS[:250])
        pattern = pattern._replace(agent_key="elsewhere")
        told = {"summary": WORDS[:4000], "filesTouched": paths("old", 100), "who": pattern.who}
        for number in range(400):
            visit = register.visits.enter(pattern._replace(id=f"{number:012x}"), None, {})
            if number < 200:
                register.visits.end(visit, told)
                continue
            register.claims.touch(visit, paths(f"edited{number}", 5))
            zones = [json.dumps(Zone.of_file(path)) for path in paths(f"held{number}", 20)]
            claims = [(visit.id, zone, json.dumps(WORDS[:200]), visit.seen, 1) for zone in zones]
            register.backend.insert_all("claims", claims)
    return shop


def test_no_reply_of_a_tool_or_command_passes_8000_characters(busy):
    criteria = [f"{number} {WORDS[:400]}" for number in range(50)]
    reports = [{"criterion": each, "status": "partial", "note": WORDS} for each in criteria[:25]]
    decisions = [f"Choice {number} {WORDS[:150]} because {WORDS[:300]}" for number in range(5)]
    mission = {"goal": WORDS, "acceptance": criteria, "forbiddenPaths": [FOLDER, *paths("no", 499)]}
    with connect(busy) as server:
        replies = [
            server.call("handshake", who=WORDS, model=WORDS, purpose=WORDS),
            server.call("declare_mission", **mission, claimPaths=[FOLDER, *paths("a", 499)]),
            server.call("claim", paths=[f"{FOLDER}/edited*", *paths("mine", 499)], reason=WORDS),
            server.call("release"),
        ]
        busy.write(dict.fromkeys(paths("new", 1000), ""))
        leaving = {"summary": WORDS, "acceptanceReport": reports, "decisions": decisions}
        replies += [server.call("register"), server.call("journal", limit=400)]
        replies.append(server.call("depart", **leaving))
    Visitor(busy, "ada")
    replies += (busy.run(*words).stdout for words in (["journal"], ["journal", "--limit", "1"]))
    assert "granted: false" in replies[1] and "granted: true" in replies[2]
    assert "1,005 files touched" in replies[-1]
    assert max(map(len, replies)) <= 8000, list(map(len, replies))
