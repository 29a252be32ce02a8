"""What a person does to an agent's visit is logged as the person's, and the agent is told."""

import pytest

from tests.support.hooks import Agent, events
from tests.support.mcp import connect


@pytest.fixture
def cart(repo, tmp_path):
    repo.commit({"cart.py": "X = 1\n", ".repotector/intent.json": {"domain": "shop"}})
    return repo.add_worktree(tmp_path / "cart", "cart")


@pytest.mark.parametrize("client", ["claude", "gemini", "cursor"])
def test_a_message_is_delivered_once_by_the_next_hook_that_the_model_hears(repo, cart, client):
    agent = Agent(cart, client).start()
    repo.run("tell", "cart", "Leave\x1b the tax\ncode alone")
    assert '"Leave the tax code alone"' in agent.write("cart.py", "X = 2\n").text
    assert agent.write("cart.py", "X = 3\n").text == ""


def test_a_message_reaches_an_agent_that_has_no_hooks(repo, cart):
    with connect(cart) as agent:
        repo.run("tell", agent.handshake(), "over MCP")
        assert '"over MCP"' in agent.call("city_map")
        assert "over MCP" not in agent.call("city_map")
    cart.run("handshake", "--who", "by hand")
    repo.run("tell", "by hand", "in the shell")
    assert '"in the shell"' in cart.run("gates").stderr


def test_only_a_person_sends_one_and_only_to_an_agent_at_work(repo, cart):
    agent = Agent(cart).start()
    assert "speaks for the person" in agent.propose("repotector tell cart hello").text
    assert agent.visit in repo.run("tell", "nobody", "hello", status=2).stderr
    assert "at most" in repo.run("tell", "cart", "x" * 1001, status=2).stderr


def test_freeing_claims_and_ending_a_visit_are_the_persons_acts(repo, cart):
    agent = Agent(cart).start()
    cart.run("claim", "cart.py", "--visit", agent.visit)
    assert repo.json("release", "--visit", agent.visit)["paths"] == ["cart.py"]
    assert "freed your claim on cart.py" in agent.write("cart.py", "X = 2\n").text
    assert repo.json("depart", "--visit", agent.visit)["filesTouched"] == ["cart.py"]
    assert "ended your visit" in agent.propose("ls").text
    assert [each["who"][:6] for each in events(repo, "supervision")] == ["Test <"] * 2
    assert events(repo, "release") == []
    assert events(repo, "depart")[0]["reason"] == "a person ended it"
