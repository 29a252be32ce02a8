"""Each client's payloads go in, and only what that client honours is read back."""

import json

import pytest

from tests.support.hooks import CLIENTS, SILENCE, Agent, events
from tests.support.mcp import connect


@pytest.mark.parametrize("client", CLIENTS)
def test_a_whole_session(shop, client):
    other = Agent(shop, session="other").start()
    other.write("b.py", "B = 2\n")
    agent = Agent(shop, client).start()
    assert "verdict: pass" in agent.briefing

    refused = agent.write("LICENSE", "mine\n")
    assert refused.decision == ("ask" if client in ("claude", "copilot") else "deny")
    assert "repotector accept LICENSE" in refused.text
    assert ("Stop and tell the person" in refused.text) == (refused.decision == "deny")

    assert agent.write("new.py", "N = 1\n") == SILENCE
    warned = agent.write("b.py", "B = 3\n")
    assert not warned.decision
    assert (
        warned.text.count(f"claude (visit {other.visit}, in this checkout) has changed b.py") == 1
    )
    assert agent.propose("git stash").decision == "deny"
    assert agent.stamped("claim", paths=["x"]) == {"paths": ["x"], "visit": agent.visit}

    agent.write("a.py", "")
    held = agent.stop(last_assistant_message="Emptied a.")
    assert held.decision == "deny"
    assert "user.py:1" in held.text
    assert agent.send("end") == SILENCE
    (departure,) = events(shop, "depart")
    name = "claude #2" if client == "claude" else client
    assert (departure["who"], departure["summary"]) == (name, "Emptied a.")
    assert departure["filesTouched"] == ["a.py", "b.py", "new.py"]


def test_every_path_of_a_codex_patch_is_checked(shop):
    shop.commit({"ci/old.yml": "a: 1\n", "ci/run.yml": "a: 1\n", "ci/out.yml": "a: 1\n"})
    patch = (
        "*** Begin Patch\n*** Add File: ci/new.yml\n+a: 1\n"
        "*** Update File: ci/run.yml\n@@\n-a: 1\n+a: 2\n"
        "*** Update File: b.py\n*** Move to: ci/in.py\n@@\n B = 1\n+print(B)\n"
        "*** Update File: ci/out.yml\n*** Move to: out.yml\n"
        "*** Delete File: ci/old.yml\n*** End Patch\n"
    )
    heard = Agent(shop, "codex").before("apply_patch", command=patch)
    assert heard.decision == "deny"
    for name in ("new.yml", "run.yml", "in.py", "out.yml", "old.yml"):
        assert f"ci/{name} is protected" in heard.text
    assert "ci/in.py:2 would break canon rule no-print" in heard.text


@pytest.mark.parametrize(
    ("client", "session", "context"),
    [
        ("cursor", {"conversation_id": "one", "cursor_version": "3.1"}, "additional_context"),
        ("copilot", {"session_id": "one", "timestamp": "2027-01-01T00:00Z"}, "additionalContext"),
    ],
)
def test_borrowed_claude_hooks_are_credited_and_counted_once(shop, client, session, context):
    def through_claude(name, **fields):
        payload = json.dumps({**session, "cwd": str(shop.path), "hook_event_name": name, **fields})
        return json.loads(shop.run("hook", "claude", stdin=f"\ufeff{payload}").stdout)

    agent = Agent(shop, client)
    assert "visit: " in through_claude("SessionStart")[context]
    assert agent.send("start") == SILENCE
    edit = {"path": str(shop.path / "LICENSE"), "file_text": "mine\n"}
    assert "is protected" in str(through_claude("PreToolUse", tool_name="Write", tool_input=edit))
    assert agent.write("LICENSE", "mine\n").decision
    assert [each["who"] for each in events(shop, "enter") + events(shop, "refusal")] == [client] * 2


def test_cursor_asks_only_before_a_shell_command_and_leaves_other_servers_alone(shop):
    agent = Agent(shop, "cursor")
    assert agent.send("beforeShellExecution", command="git commit -n").decision == "ask"
    assert agent.propose("git commit -n").decision == "deny"
    assert agent.before("Delete", path="LICENSE").decision == "deny"
    assert agent.stamped("register", email="x") is None
    assert agent.stamped("search") is None


def test_cursor_knows_every_tool_of_the_server(shop):
    from repotector.hooks.cursor import OUR_TOOLS, PLAIN_TOOLS

    with connect(shop) as server:
        tools = {tool.name: set(tool.input_schema["properties"]) for tool in server.tools()}
    assert set(tools) <= {*OUR_TOOLS, *PLAIN_TOOLS}
    assert {name: tools[name] - {"visit"} for name in PLAIN_TOOLS} == PLAIN_TOOLS


def test_a_subagent_has_its_own_visit_and_a_claim_never_blocks_its_maker(shop):
    shop.guard(claims={"onConflict": "deny"})
    parent = Agent(shop).start()
    child = Agent(shop, agent_id="a1", agent_type="coder").start("SubagentStart")
    assert child.visit != parent.visit
    with connect(shop) as server:
        copied = child.stamped("claim", paths=["pkg"], visit=parent.visit)
        assert "granted: true" in server.call("claim", **copied)
        again = server.call("handshake", **parent.stamped("handshake", who="me"))
        assert f"visit: {parent.visit}" in again
    assert child.write("pkg/c.py", "C = 2\n") == SILENCE
    refused = parent.write("pkg/c.py", "C = 3\n")
    assert refused.decision == "deny"
    assert f"claude subagent coder (visit {child.visit}" in refused.text

    assert child.send("SubagentStop") == SILENCE
    assert [each["visit"] for each in shop.json("register")["open"]] == [parent.visit]
    assert parent.propose("git add -A") == SILENCE


def test_an_mcp_call_lands_in_the_worktree_where_the_agent_stands(shop):
    agent = Agent(shop).start()
    agent.repo = shop.add_worktree(shop.path.parent / "side", "side")
    agent.write("a.py", "")
    with connect(shop) as server:
        assert "verdict: fail" in server.call("quality_gates", **agent.stamped("quality_gates"))
    assert agent.stamped("handshake", who="me")["cwd"] == str(agent.repo.path)
    agent.send("end")
    assert shop.json("register")["open"] == []


def test_a_cleared_context_is_not_called_compacted(shop):
    assert "compaction" not in Agent(shop).start(source="clear").briefing
    assert "again after compaction" in Agent(shop).start(source="compact").briefing
