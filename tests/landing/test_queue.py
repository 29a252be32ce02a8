"""Agents submit their branches, `land` serves the queue, and refusals go back to them."""

import json
import subprocess

import pytest

from repotector.base.errors import RepotectorError
from repotector.operations.land.serving import is_worth_a_try
from repotector.operations.ui.acts import enqueue
from tests.support.hooks import Agent, events
from tests.support.landing import unit_test
from tests.support.mcp import connect
from tests.support.now import ask

RENAMED = "RATE = 1\n\n\ndef read(text):\n    return int(text)\n"
USES_PARSE = "from tax import parse\n\nparse('1')\n"


@pytest.fixture
def shop(shop):
    return shop.with_intent()


def worktree(shop, branch, files=None):
    there = shop.add_worktree(shop.path.parent / branch, branch)
    return there.commit(files) if files else there


def queued(repo):
    return [(each["branch"], each["state"]) for each in repo.json("queue")["entries"]]


def test_the_queue_lands_in_order_with_one_run_and_only_what_was_submitted(shop):
    first, second = shop.features(2)
    assert [shop.json("submit", each)["place"] for each in (second, first, second)] == [1, 2, 1]
    shop.branch(first, {"later.py": "X = 1\n"}, start=first)
    report = shop.land()
    assert report["landed"] == [second, first]
    assert report["notes"] == [
        "left out 1 commit made on f0 after it was submitted; submit it again"
    ]
    assert shop.checked_trees == [shop.tree()]
    assert not (shop.path / "later.py").exists()
    assert queued(shop) == []
    assert "the queue is empty" in shop.land()["notes"][0]


def test_submit_tells_at_once_of_uncommitted_work_and_of_a_failing_gate(shop):
    cart = worktree(shop, "cart", {"cart.py": "from tax import gone\n"})
    cart.write({"draft.py": "X = 1\n"})
    with connect(cart) as agent:
        agent.handshake()
        reply = agent.call("submit")
        assert reply.startswith("submitted: false")
        assert "commit draft.py" in reply
        assert "cart.py:1" in reply
        assert queued(shop) == []
        cart.commit({"cart.py": USES_PARSE})
        assert agent.call("submit").startswith("submitted: true")
    assert queued(shop) == [("cart", "queued")]
    assert shop.checked_trees == []
    assert "is the integration branch" in shop.run("submit", status=2).stderr


def test_the_page_is_told_in_plain_words_why_a_branch_is_not_queued(shop):
    tip = shop.git("rev-parse", shop.branch("cart", {"cart.py": "from tax import nothere\n"}))
    with pytest.raises(RepotectorError) as refused:
        ask(shop, enqueue, "cart", tip.strip())
    assert refused.value.hint.startswith('cart.py:1: imports "nothere"')


def test_a_refusal_reaches_its_agent_once_and_the_mended_branch_lands(shop):
    rename = worktree(shop, "rename", {"tax.py": RENAMED})
    cart = worktree(shop, "cart", {"cart.py": USES_PARSE})
    agent = Agent(cart).start()
    rename.run("submit")
    cart.run("submit", "--visit", agent.visit)
    assert shop.land(status=1)["landed"] == ["rename"]
    assert queued(shop) == [("cart", "refused")]
    told = agent.propose("ls").text
    assert all(part in told for part in ("refused cart", "rename", "cart.py:1", "submit"))
    assert agent.propose("ls").text == ""
    assert shop.land()["refused"] == []

    cart.git("merge", "-q", "main")
    cart.commit({"cart.py": USES_PARSE.replace("parse", "read")}).run("submit")
    assert shop.land()["landed"] == ["cart"]


def test_a_failing_test_is_told_to_the_next_agent_on_the_branch(shop):
    cart = worktree(shop, "cart", {"test_cart.py": unit_test("tax", "tax.RATE == 2")})
    cart.run("submit")
    shop.land(status=1)
    assert "test_cart" not in shop.run("handshake", "--who", "other").stdout
    assert "test_cart" in Agent(cart).start().briefing


def test_an_agent_whose_work_the_new_main_breaks_is_kept_from_stopping(shop):
    cart, bystander = Agent(worktree(shop, "cart")), Agent(worktree(shop, "docs"), session="two")
    cart.start().write("cart.py", USES_PARSE)
    bystander.start().write("other.py", "X = 1\n")
    shop.land(shop.branch("rename", {"tax.py": RENAMED}))
    heard = cart.stop()
    assert heard.decision == "deny"
    assert "main has moved" in heard.text
    assert "cart.py:1" in heard.text
    assert bystander.stop().text == ""


def test_a_branch_that_was_rewritten_after_it_was_submitted_does_not_land(shop):
    (branch,) = shop.features(1)
    shop.run("submit", branch)
    shop.branch(branch, {"instead.py": "X = 1\n"})
    assert "rewritten" in shop.refusal()["reason"]
    shop.run("submit", branch)
    shop.git("branch", "--force", branch, "main")
    assert "rewritten" in shop.refusal()["reason"]


def test_a_deleted_branch_does_not_land_and_one_merged_by_hand_leaves_the_queue(shop):
    dropped, merged = shop.features(2)
    commit = shop.git("rev-parse", dropped).strip()
    for branch in (dropped, merged):
        shop.run("submit", branch)
    shop.git("merge", "-q", merged)
    shop.git("branch", "-D", dropped, merged)
    assert f"repotector land {commit[:12]}" in shop.refusal()["remedy"]
    assert queued(shop) == [(dropped, "refused")]
    shop.git("merge", "-q", "--no-edit", commit)
    assert queued(shop) == []
    assert shop.json("now")["needs"] == []
    shop.land()
    assert events(shop, "queue")[0]["action"] == "landed"


def test_the_command_in_a_refusal_approves_the_queued_branch_and_tells_its_agent(shop):
    shop.with_intent(protect={"paths": ["notes.txt"]})
    held = worktree(shop, "held", {"notes.txt": "new\n"})
    agent = Agent(held).start()
    shop.run("submit", "held")
    shop.run(*shop.refusal()["remedy"].split("`")[1].split()[1:-1], "read it")
    assert queued(shop) == [("held", "queued")]
    assert "approved what held was held for" in agent.propose("ls").text


def test_a_broken_intent_on_main_is_not_blamed_on_a_branch(shop):
    shop.git("reset", "-q", "--hard", "main~")
    shop.commit({".repotector/intent.json": "{"})
    (branch,) = shop.features(1)
    assert "even of main alone" in shop.refusal(branch, status=2)["reason"]
    mend = shop.branch("mend", {".repotector/intent.json": {"domain": "shop"}})
    assert shop.land(branch, mend)["landed"] == [branch, mend]


def test_a_person_takes_a_branch_out_and_its_agent_is_told(shop):
    cart = worktree(shop, "cart", {"cart.py": USES_PARSE})
    agent = Agent(cart).start()
    cart.run("submit")
    shop.run("queue", "--remove", "cart")
    assert "took cart out of the landing queue" in agent.propose("ls").text
    assert [each["action"] for each in events(shop, "queue")] == ["withdrawn", "submitted"]
    assert "not in the queue" in shop.run("queue", "--remove", "cart", status=2).stderr


def test_a_watcher_lands_what_is_submitted_and_what_is_approved(shop):
    shop.with_intent(protect={"paths": ["notes.txt"]})
    shop.branch("held", {"notes.txt": "new\n"})
    (sound,) = shop.features(1)
    command = ["repotector", "land", "--watch", "--json"]
    with subprocess.Popen(command, cwd=shop.path, stdout=subprocess.PIPE, text=True) as watcher:
        try:
            assert "approval" in shop.json("submit", "held")["warnings"][0]
            assert json.loads(watcher.stdout.readline())["refused"][0]["kind"] == "approval"
            assert shop.json("submit", sound)["served"]
            assert json.loads(watcher.stdout.readline())["landed"] == [sound]
            assert queued(shop) == [("held", "approval")]
            shop.run("accept", "--branch", "held", "--why", "read it")
            assert json.loads(watcher.stdout.readline())["landed"] == ["held"]
        finally:
            watcher.kill()
    assert not shop.json("queue")["served"]


def test_a_watcher_in_a_terminal_reports_each_landing_and_goes_on(shop):
    command = ["repotector", "land", "--watch"]
    branches = shop.features(2)
    with subprocess.Popen(command, cwd=shop.path, stdout=subprocess.PIPE, text=True) as watcher:
        try:
            for branch in branches:
                shop.run("submit", branch)
                assert any(line.startswith(f"landed {branch} as") for line in watcher.stdout)
        finally:
            watcher.kill()


@pytest.mark.parametrize(("needed", "is_tried_again"), [("notes.txt", False), ("absent", True)])
def test_a_watcher_retries_a_doubt_only_if_main_has_it_too(shop, needed, is_tried_again):
    shop.with_intent(checks=[{"name": "tests", "run": f"test -e {needed} || no-such-program"}])
    shop.run("submit", shop.branch("gone", {"notes.txt": None}))
    assert shop.refusal(status=2)["kind"] == "unknown"

    def is_worth_it(workspace):
        (entry,) = workspace.register.queue.entries()
        tried = {(entry.branch, entry.commit): b"earlier tips"}
        return is_worth_a_try(workspace, entry, entry.refusal["at"] + 60_000, tried)

    assert ask(shop, is_worth_it) == is_tried_again


def test_the_queue_survives_an_export_and_a_repair(shop, tmp_path):
    for branch in shop.features(2):
        shop.run("submit", branch)
    before, file = queued(shop), shop.path / ".git/repotector/register.db"
    shop.run("register", "--export", str(tmp_path / "register.json"))
    file.unlink()
    shop.run("register", "--import", str(tmp_path / "register.json"))
    assert queued(shop) == before
    file.write_bytes(file.read_bytes()[:-1])
    shop.run("register", "--repair")
    assert queued(shop) == before == [("f0", "queued"), ("f1", "queued")]


def test_doctor_counts_a_landing_as_a_run_of_the_checks(shop):
    assert "never run" in shop.run("doctor", status=None).stdout
    shop.land(*shop.features(1))
    assert "never run" not in shop.run("doctor", status=None).stdout
