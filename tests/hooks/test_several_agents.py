"""What tells agents apart, and what their worktrees must not take with them."""

from tests.support.hooks import Agent, events
from tests.support.mcp import connect


def test_agents_are_named_by_branch_or_mission_and_else_by_number(shop):
    side = shop.add_worktree(shop.path.parent / "side", "claude/fix-login")
    places = (shop, shop, shop, side, side)
    agents = [Agent(place, session=str(number)).start() for number, place in enumerate(places)]
    goal = ("Add coupon codes to the cart", "--acceptance", "works")
    shop.run("mission", *goal, "--visit", agents[2].visit)
    assert sorted(each["who"] for each in shop.json("register")["open"]) == [
        "claude",
        "claude #2",
        "claude@add-coupon-codes-to",
        "claude@fix-login",
        "claude@fix-login #2",
    ]


def test_a_record_is_its_agents_work_and_outlives_the_worktree(shop):
    side = shop.add_worktree(shop.path.parent / "side", "side")
    agent = Agent(side).start()
    with connect(shop) as server:
        given = agent.stamped("record_decision", chose="Use integers for money", because="exact")
        server.call("record_decision", **given)
    status, path = side.git("status", "--porcelain").split()
    assert status == "A"
    shop.git("worktree", "remove", "--force", str(side.path))
    assert path in shop.run("rescue").stdout and "claude@side" in shop.run("rescue").stdout


def test_a_record_in_the_main_checkout_is_credited_and_not_staged(shop):
    agent = Agent(shop).start()
    record = shop.json(
        "decisions",
        "add",
        "Use integers",
        "--because",
        "exact",
        env={"REPOTECTOR_VISIT": agent.visit},
    )
    agent.send("end")
    (departure,) = events(shop, "depart")
    assert departure["filesTouched"] == [record["path"]]
    assert shop.git("diff", "--cached", "--name-only") == ""


def test_a_local_set_up_keeps_a_worktrees_record_in_the_main_checkout(repo):
    repo.commit({"a.py": ""}).run("init", "--local")
    side = repo.add_worktree(repo.path.parent / "side", "side")
    visit = Agent(side).start().visit
    record = side.json(
        "decisions", "add", "Use integers", "--because", "exact", env={"REPOTECTOR_VISIT": visit}
    )
    repo.git("worktree", "remove", str(side.path))
    assert "Use integers" in repo.read(record["path"])


def test_a_worktree_inside_the_checkout_is_never_committed_as_a_gitlink(shop):
    shop.run("init", "--client", "claude")
    shop.commit().add_worktree(shop.path / ".claude/worktrees/one", "one")
    assert shop.git("status", "--porcelain") == ""
    shop.add_worktree(shop.path / "trees/a #2", "two")
    shop.git("add", "-A")
    (found,) = shop.json("gates", "--staged", status=1)["regressions"]
    assert (found["rule"], found["path"]) == ("gitlink", "trees/a #2")
    shop.git("config", "-f", ".gitmodules", "submodule.two.path", "trees/a #2")
    shop.git("add", "-A")
    shop.run("gates", "--staged")
