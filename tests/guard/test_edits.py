import json

from repotector.install.clients import CLAUDE
from tests.support.hooks import SILENCE, Agent
from tests.support.repos import Repo
from tests.support.visits import Visitor, let_minutes_pass

INTENT = ".repotector/intent.json"
TOKEN = "ghp_" + "k3Jq9ZtX7vB2mN8xR4wL6yH1cF5dS0aGpE7u"


def edit(agent, path, old, new):
    return agent.before(
        "Edit", file_path=str(agent.repo.path / path), old_string=old, new_string=new
    )


def test_a_protected_path_is_known_under_any_spelling_until_a_person_accepts_it(shop):
    (shop.path / "link").symlink_to("LICENSE")
    agent = Agent(shop, cwd=str(shop.path / "pkg"))
    for spelling in ("../LICENSE", "../link", f"{shop.path}/pkg/../ci/new/x.yml"):
        assert agent.before("Write", file_path=spelling, content="").decision == "ask"
    assert agent.before("NotebookEdit", notebook_path="../ci/x.ipynb").decision == "ask"
    assert agent.before("Write", file_path="../../LICENSE", content="") == SILENCE
    shop.run("accept", "LICENSE", "--why", "new year")
    told = agent.write("LICENSE", "MIT 2027\n")
    assert (told.decision, told.text.endswith("approved the change to LICENSE.")) == ("", True)
    assert agent.write("LICENSE", "MIT 2027\n") == SILENCE


def test_an_edit_that_the_person_allowed_does_not_hold_the_agent(shop):
    agent = Agent(shop)
    assert agent.write("LICENSE", "BSD\n", approved=True).decision == "ask"
    assert agent.stop() == SILENCE


def test_a_mission_forbids_its_own_agent_alone(shop):
    agent = Agent(shop).start()
    shop.run("mission", "go", "--acceptance", "x", "--forbid", "pkg", "--visit", agent.visit)
    assert "your mission forbids changes to pkg/c.py" in agent.write("pkg/c.py", "").text
    assert Agent(shop, session="two").write("pkg/c.py", "") == SILENCE


def test_a_new_secret_is_refused_and_never_repeated(shop):
    shop.commit({".gitignore": ".env\n", "old.py": f'KEY = "{TOKEN}"\n'})
    agent = Agent(shop)
    refused = edit(agent, "b.py", "B = 1\n", f'B = 1\nKEY = "{TOKEN}"\n')
    assert refused.decision == "deny"
    assert "b.py:2 would hold a secret" in refused.text
    assert TOKEN not in refused.text
    assert TOKEN.encode() not in (shop.path / ".git/repotector/register.db").read_bytes()
    assert agent.write(".env", f"KEY={TOKEN}\n") == SILENCE
    assert edit(agent, "old.py", "KEY =", "OLD_KEY =") == SILENCE
    assert edit(agent, "b.py", "1", f'"{TOKEN}"  # repotector:allow') == SILENCE


def test_a_canon_rule_refuses_only_a_new_match_and_asks_if_the_agent_insists(shop):
    shop.commit({"old.py": b"x = 1\r\nprint(x)\r\n"})
    agent = Agent(shop)
    assert edit(agent, "old.py", "x = 1\nprint(x)", "y = 1\nprint(y)") == SILENCE
    first, second = (edit(agent, "old.py", "x = 1", "print(1)") for _ in range(2))
    assert (first.decision, second.decision) == ("deny", "ask")
    assert "old.py:1 would break canon rule no-print" in first.text
    assert "use the logger" in first.text
    assert edit(agent, "old.py", "not in the file", "print(2)").decision == "deny"


def test_the_policy_may_be_tightened_but_not_loosened(shop):
    agent = Agent(shop)
    assert "protect.paths no longer covers" in edit(agent, INTENT, '"LICENSE",', "").text
    assert edit(agent, INTENT, '"shop",', '"shop"').decision == "ask"
    assert edit(agent, INTENT, '"LICENSE",', '"LICENSE", "b.py",') == SILENCE
    for path in (".repotector/baseline.json", ".git/hooks/pre-commit"):
        assert agent.write(path, "{}").decision == "ask"


def test_a_changed_intent_holds_from_the_next_call(shop):
    agent = Agent(shop)
    assert edit(agent, "b.py", "1", "2") == SILENCE
    shop.write({INTENT: {"domain": "shop", "protect": {"paths": ["b.py"]}}})
    assert edit(agent, "b.py", "1", "2").decision == "ask"
    shop.write({INTENT: "{"})
    assert "could not check" in edit(agent, "b.py", "1", "2").text


def test_a_local_set_up_guards_a_linked_worktree_too(repo):
    repo.commit({"LICENSE": "MIT\n"}).run("init", "--local", "--client", "claude")
    side = repo.add_worktree(repo.path.parent / "side", "side")
    assert Agent(side).write("LICENSE", "").decision == "ask"


def test_settings_may_change_while_our_hooks_stay(shop):
    shop.run("init", "--client", "claude")
    agent, path = Agent(shop), CLAUDE.hooks.path
    settings = json.loads(shop.read(path))
    assert agent.write(path, json.dumps(settings | {"model": "other"})) == SILENCE
    assert edit(agent, path, "|Edit|", "|").decision == "ask"
    del settings["hooks"]["Stop"]
    assert agent.write(path, json.dumps(settings)).decision == "ask"
    assert agent.write(CLAUDE.personal_hooks, '{"disableAllHooks": true}').decision == "ask"


def test_anothers_claim_is_told_once_or_as_the_intent_raises_it(shop):
    Visitor(shop, "ada").run("claim", "pkg", "--reason", "renaming")
    agent = Agent(shop)
    told = agent.write("pkg/c.py", "C = 2\n")
    assert not told.decision
    assert "ada (visit" in told.text
    assert 'holds pkg/c.py, for "renaming"' in told.text
    assert agent.write("pkg/c.py", "C = 3\n") == SILENCE
    for level in ("ask", "deny"):
        shop.write({INTENT: {"domain": "shop", "claims": {"onConflict": level}}})
        assert agent.write("pkg/c.py", "C = 4\n").decision == level


def test_a_soft_claim_refuses_no_claim_and_lapses_once_merged(shop):
    side = shop.add_worktree(shop.path.parent / "side", "side")
    Agent(side).write("b.py", "B = 2\n")
    side.commit()
    ada = Visitor(shop, "ada")
    assert ada.json("claim", "b.py")["granted"]
    ada.run("release")
    assert "on side) has changed b.py" in edit(Agent(shop, session="two"), "b.py", "B", "D").text
    Agent(shop, session="two").send("end")
    shop.git("merge", "--squash", "side")
    shop.commit()
    assert edit(Agent(shop, session="three"), "b.py", "B", "D") == SILENCE


def test_an_agent_whose_visit_lapsed_is_told_once(shop):
    agent = Agent(shop).start()
    shop.run("claim", "pkg", "--visit", agent.visit)
    let_minutes_pass(shop, 90)
    shop.run("register")
    assert "its claims were released: pkg" in agent.write("b.py", "B = 2\n").text
    assert agent.write("b.py", "B = 3\n") == SILENCE


def test_a_lone_agent_makes_50_harmless_edits_and_hears_nothing(tmp_path):
    hubs = [f"shop/billing/module_number_{number}" for number in range(50)]
    imports = "".join(f"import {hub.replace('/', '.')}\n" for hub in hubs)
    files = {f"{hub}.py": "" for hub in hubs} | {f"tests/test_{n}.py": imports for n in range(12)}
    agent = Agent(Repo.create(tmp_path / "shop").commit(files).guard()).start()
    heard = [agent.before("Write", file_path=f"{hub}.py", content="X = 1\n") for hub in hubs]
    heard += agent.write(f"{hubs[0]}.py", "X = 2\n"), agent.stop()
    assert heard == [SILENCE] * 52


def test_a_claim_on_a_definition_concerns_only_the_edits_that_change_it(shop):
    shop.commit({"models.py": "class Cart:\n    size = 1\n\n\nclass Order:\n    size = 2\n"})
    Visitor(shop, "ada").run("claim", "models.py:Cart", "models.py:Coupon")
    agent = Agent(shop)
    assert edit(agent, "models.py", "size = 2", "size = 3") == SILENCE
    assert edit(agent, "models.py", "class Cart", "import os\nclass Cart") == SILENCE
    assert "holds models.py:Cart" in edit(agent, "models.py", "= 1", "= 1\n    more = 1").text
    added = edit(agent, "models.py", "class Order", "class Coupon: ...\nclass Order")
    assert "holds models.py:Coupon" in added.text
