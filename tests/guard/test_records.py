import pytest

from tests.decisions.records import CANDIDATE, DECISIONS, gotcha, no_requests, record
from tests.support.hooks import SILENCE, Agent, events

RULE = "Keep the columns in order."


def test_a_gotcha_refuses_the_first_edit_of_each_agent_and_version(shop):
    shop.commit({f"{DECISIONS}/{name}.md": gotcha(["pkg/**"]) for name in ("columns", "rows")})
    agent = Agent(shop).start()
    refused = agent.write("pkg/c.py", "C = 2\n")
    assert (refused.decision, refused.text.count(RULE)) == ("deny", 2)
    assert agent.write("pkg/c.py", "C = 2\n") == agent.write("pkg/d.py", "") == SILENCE
    assert Agent(shop, agent_id="sub").propose("sed -i s/2/3/ pkg/c.py").decision == "deny"

    shop.write({f"{DECISIONS}/rows.md": gotcha(["pkg/**"], reason="It hurt again.")})
    assert agent.write("pkg/c.py", "C = 3\n").text.count(RULE) == 1
    receipts = [each for each in events(shop, "receipt") if each["visit"] == agent.visit]
    assert sorted(each["record"] for each in receipts) == ["columns", "rows", "rows"]
    assert shop.json("register", "--verify")["verdict"] == "pass"


@pytest.mark.parametrize(
    ("client", "event", "fields"),
    [
        ("claude", "SessionStart", {"source": "compact"}),
        ("gemini", "PreCompress", {"trigger": "manual"}),
        ("cursor", "preCompact", {"trigger": "auto"}),
    ],
)
def test_compaction_brings_the_briefing_again_and_lapses_receipts(shop, client, event, fields):
    shop.commit({f"{DECISIONS}/columns.md": gotcha(["b.py"])})
    agent = Agent(shop, client).start()
    agent.write("b.py", "B = 2\n")
    heard = agent.send(event, **fields) + agent.write("new.py", "")
    assert heard.text.count(f"visit: {agent.visit}") == 1
    assert RULE in agent.write("b.py", "B = 2\n").text


def test_geminis_routine_look_at_its_context_lapses_nothing(shop):
    shop.commit({f"{DECISIONS}/columns.md": gotcha(["b.py"])})
    agent = Agent(shop, "gemini")
    agent.write("b.py", "B = 2\n")
    agent.send("PreCompress", trigger="auto")
    assert agent.write("b.py", "B = 2\n") == SILENCE


def test_reads_are_gated_only_by_a_record_that_asks_for_it(shop):
    gated, ungated = gotcha(["pkg/c.py"], on_read=True), gotcha(["b.py"])
    shop.commit({f"{DECISIONS}/read.md": gated, f"{DECISIONS}/edit.md": ungated})
    agent = Agent(shop)
    assert agent.before("Read", file_path="b.py") == agent.propose("cat b.py") == SILENCE
    assert RULE in agent.before("Read", file_path="pkg/c.py").text
    assert agent.before("Read", file_path="pkg/c.py") == agent.write("pkg/c.py", "") == SILENCE
    for command in ("cd pkg && sed -n 1p c.py", "wc -l < pkg/c.py", "ls; head pkg/*.py"):
        assert Agent(shop, session=command).propose(command).decision == "deny", command


def test_other_records_are_shown_once_without_blocking(shop):
    convention = record("Name it plainly.", kind="convention", scope=["pkg/**"])
    shop.write({f"{DECISIONS}/names.md": convention, f"{CANDIDATE}/maybe.md": gotcha(["pkg/**"])})
    agent = Agent(shop)
    shown = agent.write("pkg/c.py", "C = 2\n")
    assert not shown.decision
    assert "Name it plainly." in shown.text
    assert f"unconfirmed] {RULE}" in shown.text
    assert agent.write("pkg/d.py", "") == SILENCE


def test_a_closed_option_is_refused_every_time_and_prose_never(shop):
    shop.commit({f"{DECISIONS}/http.md": no_requests(scope=["*.py", "*.txt"])})
    agent = Agent(shop)
    assert not agent.write("b.py", "# Count the requests that fail.\n").decision
    for path, text in (("b.py", "import requests\n"), ("requirements.txt", "requests>=2\n")) * 2:
        refused = agent.write(path, text)
        assert refused.decision == "deny"
        assert "CLOSED" in refused.text
        assert "no async" in refused.text
    assert [each["record"] for each in events(shop, "refusal")] == ["http"] * 2
    assert agent.write(f"{DECISIONS}/http.md", "").decision == "ask"
    assert agent.write(f"{CANDIDATE}/new.md", "") == SILENCE


def test_an_agent_may_write_an_adr_but_not_end_one(shop):
    adr = "# 1. Use httpx\n\n## Status\n\n{}\n\n## Decision\n\nUse httpx.\n".format
    agent = Agent(shop)
    assert agent.write("docs/adr/0001-httpx.md", adr("Accepted")) == SILENCE
    assert agent.write("docs/adr/0001-httpx.md", adr("Deprecated")).decision == "ask"
    assert agent.write("docs/adr/0002-b.md", adr("Accepted\n\nSupersedes 1")).decision == "ask"


def test_installing_a_closed_option_brings_a_warning(shop):
    shop.commit({f"{DECISIONS}/http.md": no_requests()})
    for command in ("python -m pip install -U requests", "uv add requests"):
        warned = Agent(shop, session=command).propose(command)
        assert not warned.decision
        assert "CLOSED" in warned.text


def test_a_new_dependency_brings_one_reminder_and_a_new_version_none(shop):
    agent = Agent(shop.commit({"requirements.txt": "rich==1\n"}))
    assert agent.write("requirements.txt", "rich==2\n") == SILENCE
    assert agent.write("package.json", '{"scripts": {"test": "jest"}}') == SILENCE
    told = agent.shell("echo httpx > requirements.txt").text
    assert "you added httpx and dropped rich in requirements.txt. Record why" in told
    assert agent.write("package.json", '{"dependencies": {"zod": "3"}}') == SILENCE
    go_mod = "module x\n\nrequire example.com/y v1.0.0\n"
    assert "record_decision" in Agent(shop, session="two").write("go.mod", go_mod).text
