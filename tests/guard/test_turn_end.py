from repotector.register.team import URL_VARIABLE
from tests.support.hooks import SILENCE, Agent, events
from tests.support.needs import need
from tests.support.postgres import SEARCH_PATH, running_server
from tests.support.repos import Repo


def test_a_protected_file_changed_by_sed_is_caught_before_the_turn_ends_and_at_commit(shop):
    agent = Agent(shop).start()
    assert agent.shell("sed -i.bak s/MIT/BSD/ LICENSE") == SILENCE
    held = agent.stop()
    assert held.decision == "deny"
    assert "LICENSE:1: a protected path was changed" in held.text
    shop.git("add", "LICENSE")
    assert shop.json("gates", "--staged", status=1)["regressions"][0]["path"] == "LICENSE"


def test_a_command_that_fails_or_commits_is_judged_too(shop):
    agent = Agent(shop).start()
    agent.propose("./generate.sh")
    shop.commit({"a.py": None})
    assert "user.py:1" in agent.stop().text


def test_a_persons_half_written_file_is_unattributed_and_holds_nobody(shop):
    agent = Agent(shop).start()
    agent.shell("python -c pass")
    agent.propose("grep -r f . | head")
    agent.propose("echo 'B = 2' > b.py")
    shop.write({"b.py": "B = 2\n", "half.py": "from a import g\nprint(\n"})
    agent.shell('python -c \'open("made.py", "w")\'')
    assert agent.stop() == SILENCE
    agent.send("end")
    (departure,) = events(shop, "depart")
    assert departure["filesTouched"] == ["b.py", "made.py"]
    assert departure["unattributed"] == ["half.py"]


def test_an_agent_is_held_once_and_only_for_its_own_changes(shop):
    shop.write({"early.py": "from a import h\n"})
    agent, other = Agent(shop).start(), Agent(shop, "codex").start()
    other.write("theirs.py", "from a import g\n")
    agent.write("early.py", "from a import h\nX = 1\n")
    agent.write("mine.py", "from b import NOTHING\n")
    held = agent.stop().text
    assert "mine.py:1" in held
    assert "theirs.py" not in held
    assert "early.py" not in held
    assert agent.stop() == SILENCE
    assert "theirs.py:1" in other.stop().text


def test_loosening_the_intent_through_the_shell_is_caught(shop):
    agent = Agent(shop).start()
    agent.shell("sed -i.bak /LICENSE/d .repotector/intent.json")
    assert "protect.paths no longer covers all of LICENSE" in agent.stop().text


def test_a_new_collision_with_another_worktree_goes_back_once(shop):
    side = shop.add_worktree(shop.path.parent / "side", "side")
    side.write({"b.py": "B = 3\n"})
    agent = Agent(shop).start()
    agent.write("pkg/c.py", "C = 2\n")
    assert agent.stop() == SILENCE
    agent.write("b.py", "B = 2\n")
    held = agent.stop().text
    assert "conflict: b.py:1" in held
    assert "B = 3" in held
    assert "B = 3" not in str(events(shop, "refusal"))
    assert agent.stop() == SILENCE


def test_a_renamed_method_goes_back_once_with_its_doubtful_uses_and_another_worktrees(shop):
    cart = "class Cart:\n    def total(self): ...\n"
    shop.commit({"cart.py": cart, "pay.py": "def pay(cart): cart.total()\n"})
    side = shop.add_worktree(shop.path.parent / "side", "side")
    side.write({"bill.py": "from cart import Cart\nCart().total()\n"})
    agent = Agent(shop).start()
    agent.write("cart.py", cart.replace("total", "amount"))
    held = agent.stop().text
    assert "pay.py:1: uses `total` on a value of unknown type" in held
    assert "removed `total` from cart.py, side added a use of it" in held
    assert agent.stop() == SILENCE


def test_a_session_that_only_talked_leaves_no_briefing(shop):
    agent = Agent(shop).start()
    agent.stop(last_assistant_message="Hello.")
    agent.send("end")
    assert "Hello" not in Agent(shop, session="two").start().briefing


def test_a_forbidden_path_changed_through_the_shell_is_caught(shop):
    agent = Agent(shop).start()
    shop.run("mission", "go", "--acceptance", "x", "--forbid", "pkg", "--visit", agent.visit)
    agent.shell("echo 'C = 2' > pkg/c.py")
    assert "your mission forbids the changes that you made to pkg/c.py" in agent.stop().text


def test_a_collision_with_another_clones_fetched_branch_goes_back_too(shop, monkeypatch, tmp_path):
    need("initdb", SEARCH_PATH)
    shop.guard(id="one-shop").git("clone", "-q", ".", "../other")
    other = Repo(tmp_path / "other")
    shop.git("switch", "-qc", "coupons")
    shop.commit({"b.py": "B = 3\n"})
    other.git("fetch", "-q")
    with running_server(fsync="off") as server:
        monkeypatch.setenv(URL_VARIABLE, server.url())
        Agent(shop, "codex").start()
        agent = Agent(other).start()
        agent.write("b.py", "B = 2\n")
        assert "origin/coupons" in agent.stop().text
        assert agent.stop() == SILENCE


def test_a_turn_that_another_hook_continued_is_judged_but_not_held_for_ever(shop):
    agent = Agent(shop).start()
    assert agent.stop() == SILENCE
    for number in range(4):
        agent.write(f"more{number}.py", "from b import LESS\n")
        held = agent.stop(stop_hook_active=True)
        assert f"more{number}.py:1" in held.text if number < 3 else held == SILENCE
    assert "more3.py:1" in agent.stop().text


def test_an_agent_that_the_person_stopped_is_told_only_after_its_next_turn(shop):
    agent = Agent(shop, "cursor").start()
    agent.write("a.py", "")
    assert agent.stop(status="aborted") == SILENCE
    assert "user.py:1" in agent.stop(status="completed").text
