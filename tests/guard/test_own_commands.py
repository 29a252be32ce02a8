"""`repotector` run from the shell of an agent that has hooks."""

import json
import subprocess
import sys

import pytest

from tests.support.hooks import SILENCE, Agent, events


@pytest.fixture(autouse=True)
def hooks_and_commands_have_one_ancestor(monkeypatch):
    monkeypatch.setenv("FRESH_STARTS", "1")


def inside(repo):
    return [visit["who"] for visit in repo.json("register")["open"]]


def test_an_agents_commands_act_for_its_one_visit(shop):
    agent = Agent(shop).start()
    agent.shell("repotector handshake --who me --purpose coupons && repotector claim b.*")
    agent.shell('cd pkg && repotector mission "$(echo tidy)" --acceptance neat --forbid c.py')
    assert inside(shop) == ["claude@coupons"]
    assert agent.write("b.py", "B = 2\n") == SILENCE
    assert "your mission forbids" in agent.write("pkg/c.py", "").text
    agent.shell("echo 'N = 1' > n.py && repotector depart --summary done")
    (left,) = events(shop, "depart")
    assert (left["visit"], left["purpose"]) == (agent.visit, "coupons")
    assert left["filesTouched"] == ["b.py", "n.py"]
    assert inside(shop) == []


def test_other_words_or_a_finished_call_are_not_the_agents(shop):
    agent = Agent(shop).start()
    agent.shell("repotector release")
    assert "no visit was opened" in shop.run("release", status=2).stderr
    agent.propose("repotector handshake --who me")
    assert shop.json("handshake", "--who", "ada")["visit"] != agent.visit


def test_a_person_who_types_the_same_words_meanwhile_is_not_the_agent(shop):
    call = {"tool_name": "Bash", "tool_input": {"command": "repotector depart"}}
    payload = {"hook_event_name": "PreToolUse", "session_id": "one", "cwd": str(shop.path), **call}
    script = (
        "import subprocess, sys\n"
        "subprocess.run(['repotector', 'hook', 'cursor'], input=sys.argv[1], text=True)\n"
        "sys.stdin.read()"
    )
    command = [sys.executable, "-c", script, json.dumps(payload)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as client:
        client.stdout.readline()
        assert "no visit was opened" in shop.run("depart", status=2).stderr
    assert inside(shop) == ["cursor"]
    # With no client to descend from, its variable decides.
    shop.run("depart", status=2, env={"CLAUDECODE": "1"})
    shop.run("depart", env={"CURSOR_AGENT": "1"})
    assert inside(shop) == []
