import os

import pytest

from tests.support.mcp import connect
from tests.support.needs import KILL
from tests.support.visits import Visitor, opened_register


@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_two_agents_share_a_server_from_their_own_worktrees(shop, mode):
    work = shop.add_worktree("../work", "work")
    with connect(shop, mode) as server:
        ada = server.handshake("ada", cwd=str(work.path))
        mission = {"goal": "Add coupons", "acceptance": ["Tests pass", "Docs"]}
        assert "granted: true" in server.call("declare_mission", **mission, claimPaths=["src"])
        assert 'holds src; mission "Add coupons"' in server.call("handshake", who="bo")
        bo = shop.json("register")["open"][1]["visit"]
        assert server.call("claim", paths=["src/new.py"], visit=bo).startswith("granted: false")
        assert "1 claim" in server.call("release", visit=ada)
        assert "refusal bo" in server.call("register", visit=ada)

        work.write({"src/coupons.py": "a = 1\n"})
        report = [{"criterion": "Tests pass", "status": "done", "note": "all 3"}]
        pack = server.call("depart", summary="Coupons work", acceptanceReport=report, visit=ada)
        verified, declared = pack.split("Declared by the agent")
        assert "src/coupons.py" in verified and "all 3" in declared and '"Docs"' in declared
        assert "Coupons work" in server.call("journal")
    assert shop.json("register")["open"] == []


def test_a_killed_holder_loses_its_claim_and_its_unfinished_files_are_reported(shop, either_store):
    work = shop.add_worktree("../work", "work")
    bo = Visitor(work, "bo")
    with connect(shop) as server:
        ada = server.handshake("ada")
        server.call("claim", paths=["src"])
        shop.write({"src/cart.py": "half = (\n"})
        assert "--visit" in shop.run("depart", status=2).stderr
        bo.run("claim", "src", status=1)
        with opened_register(shop) as register:
            os.kill(register.visits.get(ada).process.pid, KILL)
    reply = bo.run("claim", "src").stdout
    assert reply.startswith("granted: true") and "ada" in reply and "src/cart.py" in reply
    (entry,) = shop.json("journal")["entries"]
    assert (entry["reason"], entry["filesTouched"]) == ("its process ended", ["src/cart.py"])


def test_a_decision_left_at_departure_briefs_the_next_visit(shop):
    decision = {"chose": "Keep prices in cents", "because": "floats drift", "paths": ["src/**"]}
    with connect(shop) as server:
        server.handshake("ada")
        server.call("claim", paths=["src"])
        assert "a decision" in server.refused("depart", decisions=[{"chosen": "typo"}])
        reply = server.call("depart", decisions=[decision], feedback="nothing on refunds")
        assert "1 file touched: .repotector/candidate/" in reply and "off-claim" not in reply
        assert "Keep prices in cents" in server.call("handshake", who="bo")
        mission = {"goal": "Add coupons", "acceptance": ["done"], "claimPaths": ["src/cart.py"]}
        assert "Keep prices in cents" in server.call("declare_mission", **mission)
