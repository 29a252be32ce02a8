"""Trial merges beside the register, and through MCP."""

import pytest

from tests.merge.pairs import SHOP, WITHOUT_PARSE, Pair, age, merges, numbered, verdicts
from tests.support.mcp import connect


@pytest.fixture
def colliding(repo):
    pair = Pair.of(repo.commit(SHOP).guard())
    pair.alpha.write({"notes.txt": numbered(at_7="mine"), "shop/util.py": WITHOUT_PARSE})
    pair.beta.write({"notes.txt": numbered(at_7="theirs"), "a.py": "from shop.util import parse\n"})
    return pair


def test_a_conflict_names_who_is_inside_and_who_holds_the_file(colliding):
    _, alpha, beta = colliding
    visit = beta.json("handshake", "--who", "codex", "--purpose", "reword the notes")["visit"]
    beta.run("claim", "*.txt", "--visit", visit)
    text = alpha.run("merge-check", status=1).stdout
    assert "beta (codex inside): fail" in text
    assert f'held by codex (visit {visit} on beta): "reword the notes"' in text
    (holder,) = merges(alpha, status=1)["beta"]["conflicts"][0]["heldBy"]
    assert (holder["who"], holder["paths"]) == ("codex", ["*.txt"])


def test_a_worktree_with_a_visit_inside_is_never_idle(colliding):
    colliding.beta.run("handshake", "--who", "codex")
    age(colliding.beta, days=30)
    assert verdicts(colliding.alpha, status=1)["beta"] == "fail"


def test_a_damaged_register_costs_only_the_names(colliding):
    colliding.main.write({".git/repotector/register.db": b"not a database" * 100})
    text = colliding.alpha.run("merge-check", status=1).stdout
    assert "conflict: notes.txt:7" in text and "who is inside is not shown" in text


def test_the_mcp_tool_merges_its_visits_own_worktree(colliding):
    with connect(colliding.main) as agent:
        agent.handshake(cwd=str(colliding.alpha.path))
        answer = agent.call("merge_check")
        assert answer.startswith("verdict: fail (1 conflict, 1 regression with beta)")
        assert "alpha removed `parse` from shop/util.py, beta now imports it" in answer
        assert agent.call("merge_check", target="main").startswith("verdict: pass")
        assert agent.call("merge_check", target="no\0ref").startswith("verdict: unknown")


def test_a_conflict_does_not_name_the_reader_as_a_holder(colliding):
    _, alpha, _ = colliding
    alpha.run("handshake", "--who", "me")
    alpha.run("claim", "*.txt")
    assert "held by" not in alpha.run("merge-check", status=1).stdout
    assert "held by me" in alpha.run("merge-check", "--all", status=1).stdout
