"""A team shares one queue, and only one of its landers acts at a time."""

import subprocess

from repotector.register.landers import LEASE_MILLISECONDS, Lander
from tests.support.hooks import Agent
from tests.support.visits import opened_register


def test_a_lander_in_another_clone_lands_the_queue_and_tells_the_refused_agent(clones, shop):
    shop.git("config", "receive.denyCurrentBranch", "updateInstead")
    ada, bo = clones
    agent = Agent(ada).start()
    for clone, branch in ((bo, "bo"), (ada, "ada")):
        clone.commit({"docs/guide.md": f"# Guide by {branch}\n"})
        clone.git("push", "-qu", "origin", branch)
        assert clone.json("submit")["warnings"] == []
    assert bo.json("land", "--push", status=1)["landed"] == ["bo"]
    assert shop.read("docs/guide.md") == "# Guide by bo\n"
    assert [each["state"] for each in ada.json("queue")["entries"]] == ["refused"]
    assert "refused ada" in agent.stop().text


def test_a_lander_waits_for_the_one_that_acts_unless_that_has_gone_silent(clones, monkeypatch):
    ada, bo = clones
    bo.commit({"src/tax.py": "RATE = 1\n"}).run("submit")
    elsewhere = Lander("elsewhere", "Ada", None, is_acting=True)
    with opened_register(ada) as register:
        assert register.landers.post(elsewhere) is None
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        with subprocess.Popen(["repotector", "land"], cwd=bo.path, **pipes) as lander:
            assert lander.stderr.readline() == "waiting for a landing by Ada\n"
            assert bo.git("rev-parse", "main") != bo.git("rev-parse", "bo")
            long_ago = register.now() - LEASE_MILLISECONDS - 1
            monkeypatch.setattr(register.backend, "now", lambda: long_ago)
            register.landers.post(elsewhere)
            assert "landed bo" in lander.communicate()[0]
