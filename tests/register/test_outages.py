import shutil
import subprocess
import sys

import pytest

from repotector.register.backend import RegisterError, UnreachableError
from repotector.register.opening import open_register
from tests.support.hooks import SILENCE, Agent
from tests.support.mcp import connect
from tests.support.visits import Visitor, let_minutes_pass, location_of, opened_register


def departures(repo):
    return [each for each in repo.json("register")["events"] if each["event"] == "depart"]


def test_no_claim_is_granted_and_a_departure_is_kept_and_delivered_once(clones, team, tmp_path):
    ada, bo = Visitor(clones[0], "ada"), Visitor(clones[1], "bo")
    ada.run("mission", "Coupons", "--acceptance", "done", "--claim", "src")
    ada.repo.write({"src/cart.py": "by_ada = 1\n", "Makefile": "stray:\n"})
    copy = ada.repo.path / ".git/repotector/team/copy.db"
    with team.down():
        for command in (["claim", "docs"], ["register"], ["register", "--verify"]):
            done = bo.repo.run(*command, status=2)
            assert "could not tell" in done.stderr and not done.stdout
        assert "is kept" in ada.repo.run("depart", "--summary", "Refunds next").stdout
        assert "has ended" in ada.run("depart", status=2).stderr
        assert "other clones' work was not tried" in bo.repo.run("merge-check").stdout
        shutil.copy(copy, tmp_path / "undelivered")
    assert not bo.json("claim", "src", status=1)["granted"]
    ada.repo.run("journal")
    # As if it had been killed between delivering and noting that.
    shutil.copy(tmp_path / "undelivered", copy)
    (departure,) = departures(ada.repo)
    assert departure["evidence"]["machineVerified"]["offClaim"] == ["Makefile"]
    assert bo.json("claim", "src")["granted"]
    assert bo.repo.json("journal")["entries"][0]["summary"] == "Refunds next"
    assert bo.repo.json("register", "--verify")["verdict"] == "pass"


def test_a_kept_departure_outlives_the_lease(clones, team):
    ada = Visitor(clones[0], "ada")
    with team.down():
        ada.run("depart", "--summary", "Refunds next")
    let_minutes_pass(clones[1], 61)
    assert clones[1].json("journal")["entries"][0]["reason"] == "its lease ran out"
    assert [each["summary"] for each in ada.repo.json("journal")["entries"]] == ["Refunds next"]


def test_a_departure_that_arrived_unacknowledged_is_not_repeated(clones, team, tmp_path):
    ada, copy = Visitor(clones[0], "ada"), clones[0].path / ".git/repotector/team/copy.db"
    shutil.copy(copy, tmp_path / "before")
    ada.run("depart", "--summary", "once")
    shutil.copy(tmp_path / "before", copy)
    with team.down():
        ada.run("depart", "--summary", "once")
    assert len(departures(ada.repo)) == 1


def test_over_mcp_all_but_claims_keep_working(shop, team):
    with connect(shop) as server:
        ada = server.handshake("ada")
        with team.down():
            briefing = server.call("handshake", who="bo")
            assert "unreachable" in briefing and "Nobody" not in briefing
            assert "verdict: pass" in server.call("quality_gates", visit=ada)
            assert "src/cart.py" in server.call(
                "blast_radius", changedFiles=["src/prices.py"], visit=ada
            )
            server.call("record_decision", chose="Cents", because="floats drift", visit=ada)
            assert "Cents" in server.call("decisions_query", visit=ada)
            assert "could not tell" in server.refused("claim", paths=["src"], visit=ada)
            assert "is kept" in server.call("depart", visit=ada)
        assert "granted: true" in server.call("claim", paths=["src"])
    kinds = [each["event"] for each in shop.json("register")["events"]]
    assert [kinds.count(kind) for kind in ("enter", "decision", "depart")] == [2, 1, 2]


def test_a_transaction_that_loses_its_server_never_carries_on(shop, team):
    with opened_register(shop) as register, pytest.raises(UnreachableError), register.transaction:
        register.events.append("decision", {}, "Test")
        with team.down(), pytest.raises(UnreachableError):
            register.events.end()
    assert shop.json("register")["total"] == 0


def test_a_silent_server_is_waited_for_once(shop, team):
    location = location_of(shop)
    code = (
        "import sys; from repotector.register.opening import *\n"
        f"print(open_register({location!r}).reachable().is_copy, 'psycopg2' in sys.modules)"
    )
    with team.silent():
        with pytest.raises(UnreachableError, match="no answer"):
            open_register(location, 0.1).now()
        assert subprocess.check_output([sys.executable, "-c", code], text=True) == "True False\n"
    assert shop.json("register", "--verify")["verdict"] == "pass"
    assert open_register(location, 3).reachable().is_shared


def test_a_server_that_goes_silent_later_is_given_up_on_and_a_busy_one_is_not_dead(shop, team):
    with opened_register(shop) as holder, holder.transaction:
        waiter = open_register(location_of(shop), 1)
        with pytest.raises(RegisterError, match="stayed locked"):
            waiter.events.append("decision", {}, "Test")
    ((backend,),) = waiter.backend.run("SELECT pg_backend_pid()")
    with team.silent(backend), pytest.raises(UnreachableError, match="no answer"):
        waiter.events.end()


def test_hooks_fail_open_say_so_once_and_lose_no_edit(shop, team):
    agent = Agent(shop, env={"REPOTECTOR_HOOK_SECONDS": "200"}).start()
    with team.down():
        first, second = agent.write("one.py", "a = 1\n"), agent.write("two.py", "a = 2\n")
        assert (first.decision, "unreachable" in first.text, second) == ("", True, SILENCE)
        assert agent.write("LICENSE", "mine\n").decision
    shop.run("register")
    with team.down():
        agent.send("end")
    (departure,) = departures(shop)
    assert departure["filesTouched"] == ["one.py", "two.py"]


def test_shell_edits_are_still_judged_and_the_departure_is_kept(shop, team):
    agent = Agent(shop, env={"REPOTECTOR_HOOK_SECONDS": "200"}).start()
    with team.down():
        assert "could not" not in agent.shell("echo mine > LICENSE").text
        held = agent.stop()
        assert (held.decision, "LICENSE" in held.text) == ("deny", True)
        agent.propose("make")
        agent.send("end")
    (departure,) = departures(shop)
    assert departure["filesTouched"] == ["LICENSE"]
