"""The server over real stdio, as the SDK's client sees it."""

import json
import signal
import subprocess

import pytest
from mcp import MCPError

from tests.support.mcp import connect
from tests.support.needs import need_posix
from tests.support.repos import Repo, code_lines

ERAS = {"auto": "2026-07-28", "legacy": "2025-11-25"}


@pytest.fixture
def shop(repo):
    return repo.commit({"cart.py": "import tax\n", "tax.py": "RATE = 1\n"}).guard()


@pytest.mark.parametrize("mode", ERAS)
def test_a_visit_from_handshake_to_the_next_briefing(shop, mode):
    with connect(shop, mode) as agent:
        assert agent.client.protocol_version == ERAS[mode]
        assert "handshake" in agent.client.instructions[:200]
        assert "HANDSHAKE_REQUIRED" in agent.refused("city_map")
        agent.handshake("first")
        assert "python" in agent.call("city_map")
        assert "cart.py" in agent.call("blast_radius", changedFiles=["tax.py"])
        assert agent.call("quality_gates").startswith("verdict: pass")
        shop.write({"large.py": code_lines(400)})
        assert agent.call("quality_gates").startswith("verdict: fail")
        assert "large.py" in agent.call("depart", summary="Raised the tax rate.")
        assert "HANDSHAKE_REQUIRED" in agent.refused("journal")
    with connect(shop, mode) as agent:
        briefing = agent.call("handshake", who="second")
        assert "Raised the tax rate." in briefing
        assert len(briefing) < 2500
        assert "Raised the tax rate." in agent.call("journal")


def test_the_tool_list_is_small_and_annotated(shop):
    with connect(shop) as agent:
        tools = [each.model_dump(by_alias=True, exclude_none=True) for each in agent.tools()]
    assert len(json.dumps({"tools": tools}, separators=(",", ":"))) < 10_000
    assert tools[0]["name"] == "handshake"
    for tool in tools:
        assert tool["annotations"] in (
            {"readOnlyHint": True},
            {"destructiveHint": False, "openWorldHint": False},
        )
        assert tool["inputSchema"]["properties"]["visit"] == {"type": "string"}
        assert '"null"' not in json.dumps(tool["inputSchema"])


def test_each_visit_is_answered_from_its_own_worktree(shop):
    worktree = shop.add_worktree("../feature", "feature").write({"extra.py": "import tax\n"})
    with connect(shop) as agent:
        here = agent.handshake("parent")
        there = agent.handshake("subagent", cwd=str(worktree.path))
        assert "VISIT_REQUIRED" in agent.refused("city_map")
        assert "extra.py" in agent.call("blast_radius", changedFiles=["tax.py"], visit=there)
        assert "extra.py" not in agent.call("blast_radius", changedFiles=["tax.py"], visit=here)
        shop.run("depart", "--visit", here)
        assert "extra.py" in agent.call("blast_radius", changedFiles=["tax.py"])


def test_a_visit_opened_elsewhere_is_served_by_its_id(shop):
    visit = shop.json("handshake", "--who", "person")["visit"]
    with connect(shop) as agent:
        assert "HANDSHAKE_REQUIRED" in agent.refused("city_map")
        assert "python" in agent.call("city_map", visit=visit)
        assert "nonsense" in agent.refused("city_map", visit="nonsense")
    shop.run("depart", "--visit", visit)


def test_wrong_calls_are_explained(shop, tmp_path):
    with connect(Repo(tmp_path)) as agent:
        assert "not in a git repository" in agent.refused("handshake", who="lost")
        assert "who: Field required" in agent.refused("handshake")
        agent.handshake(cwd="shop")
        assert 'did you mean "visit"?' in agent.refused("city_map", vist="x")
        with pytest.raises(MCPError, match='did you mean "city_map"') as unknown_tool:
            agent.call("citymap")
        assert unknown_tool.value.code == -32602
        assert "outside this repository" in agent.refused("blast_radius", changedFiles=["/etc"])


def test_git_backed_tools_answer_under_an_ascii_locale(shop):
    shop.write({"café.py": "import tax\n", "caf\udce9.py": "import tax\n"})
    ascii_locale = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    with connect(shop, env=ascii_locale) as agent:
        agent.handshake("Zoë")
        reply = agent.call("blast_radius", changedFiles=["tax.py"])
    assert "café.py" in reply
    assert "caf\\udce9.py" in reply


@pytest.mark.parametrize("ending", [None, signal.SIGTERM, signal.SIGINT])
def test_a_server_that_is_stopped_departs_its_visit(shop, ending):
    if ending:
        need_posix()
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    hello = {"protocolVersion": "2025-11-25", "capabilities": {}}
    requests = [
        ("initialize", {**hello, "clientInfo": {"name": "test", "version": "1"}}),
        ("tools/call", {"name": "handshake", "arguments": {"who": "abrupt"}}),
    ]
    with subprocess.Popen(["repotector", "mcp"], cwd=shop.path, **pipes) as server:
        for number, (method, params) in enumerate(requests):
            request = {"jsonrpc": "2.0", "id": number, "method": method, "params": params}
            print(json.dumps(request), file=server.stdin, flush=True)
            assert "result" in json.loads(server.stdout.readline())
        shop.write({"unfinished.py": ""})
        server.send_signal(ending) if ending else server.stdin.close()
        assert server.wait(30) == 0
    journal = shop.run("journal").stdout
    assert (ending.name if ending else "closed the connection") in journal
    assert "unfinished.py" in journal
