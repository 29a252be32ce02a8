import json
import os
from concurrent.futures import ThreadPoolExecutor
from urllib.request import urlopen

import pytest

from repotector.operations.ui.panels import PANELS
from repotector.register.liveness import Process
from repotector.register.team import URL_VARIABLE
from tests.support.hooks import Agent
from tests.support.needs import linux_only
from tests.support.repos import Repo
from tests.support.room import serving
from tests.support.visits import Visitor, let_minutes_pass, opened_register


def rewrite(repo, visit_id, **fields):
    with opened_register(repo) as register, register.transaction:
        register.visits.save(register.visits.get(visit_id)._replace(**fields))


def everything_stored(repo):
    tables = ("events", "visits", "entries", "claims", "touches", "marks", "work")
    with opened_register(repo) as register:
        return str([register.backend.run(f"SELECT * FROM {name}") for name in tables])


def test_clones_see_each_other_and_other_repositories_do_not(clones, shop):
    ada, bo = Visitor(clones[0], "ada"), Visitor(clones[1], "bo")
    ada.run("claim", "src")
    (conflict,) = bo.json("claim", "src/cart.py", status=1)["conflicts"]
    assert (conflict["branch"], conflict["machine"]) == ("ada", os.uname().nodename)
    assert "another clone" in bo.repo.run("claim", "x", "--visit", ada.id, status=2).stderr
    assert bo.repo.json("release", "--visit", ada.id)["paths"] == ["src"]

    shop.commit({".repotector/intent.json": {"domain": "shop", "id": os.urandom(8).hex()}})
    assert shop.json("register") == {"open": [], "events": [], "total": 0}
    shop.commit({".repotector/intent.json": {"domain": "shop"}})
    assert "needs this repository's id" in shop.run("register", status=2).stderr


def test_the_same_path_in_another_clone_is_another_worktree(clones):
    ada, bo = Visitor(clones[0], "ada"), Visitor(clones[1], "bo")
    ada.run("claim", "src")
    rewrite(ada.repo, ada.id, worktree=str(bo.repo.path))
    bo.repo.write({"src/cart.py": "by_bo = 1\n"})
    report = bo.repo.json("depart")
    assert (report["who"], report["filesTouched"]) == ("bo", ["src/cart.py"])
    assert report["sharedWith"] == []


@linux_only
def test_only_its_own_machine_judges_a_process_whatever_the_machines_are_called(clones):
    ada, own = Visitor(clones[0], "ada"), Process.of(os.getpid())
    for dead, is_inside in [
        (own._replace(start=f"{own.start}0", machine="elsewhere"), True),
        (own._replace(start="0therb00:1"), True),
        (own._replace(start=f"{own.start}0"), False),
    ]:
        rewrite(ada.repo, ada.id, process=dead)
        assert bool(clones[1].json("register")["open"]) == is_inside


def test_leases_go_by_the_databases_clock(clones, monkeypatch):
    ada = Visitor(clones[0], "ada")
    monkeypatch.setattr("time.time_ns", lambda: 2**62)
    with opened_register(clones[1]) as register:
        assert [visit.id for visit in register.visits.live()] == [ada.id]


@pytest.mark.parametrize("comes_back", [False, True])
def test_a_visit_departed_from_afar_gets_its_real_delta_at_home(clones, comes_back):
    ada, bo = Visitor(clones[0], "ada"), Visitor(clones[1], "bo")
    ada.run("claim", "src")
    ada.repo.write({"src/cart.py": "half = 1\n"})
    with opened_register(ada.repo) as register:
        rewrite(ada.repo, ada.id, seen=register.now() - 3_700_000)
    assert bo.json("claim", "src")["granted"]
    assert "in another clone" in bo.repo.json("journal")["entries"][0]["incomplete"][0]
    ada.run("depart") if comes_back else ada.repo.run("register")
    (entry,) = bo.repo.json("journal")["entries"]
    assert (entry["filesTouched"], entry["incomplete"]) == (["src/cart.py"], [])
    assert ada.repo.json("register")["total"] == bo.repo.json("register")["total"]


def test_many_clients_may_find_an_empty_database_at_once(shop, team, monkeypatch):
    monkeypatch.setenv(URL_VARIABLE, team.url(team.new_database()))

    def append(number):
        with opened_register(shop) as register:
            return register.events.append("decision", {"number": number}, "Test").seq

    with ThreadPoolExecutor(12) as pool:
        assert sorted(pool.map(append, range(12))) == list(range(1, 13))
    assert shop.json("register", "--verify")["events"] == 12


def test_merge_check_tries_fetched_branches_and_names_unpushed_files(clones, team):
    ada, bo = Visitor(clones[0], "ada"), Visitor(clones[1], "bo")
    ada.repo.git("switch", "-qc", "coupons")
    ada.repo.commit({"src/cart.py": "pushed_by_ada = 1\n"}).git("push", "-q", "origin", "coupons")
    ada.repo.commit({"Makefile": "unpushed_by_ada:\n"}).write({"docs/guide.md": "draft by ada\n"})
    ada.run("claim", "elsewhere")
    bo.repo.write(dict.fromkeys(["src/cart.py", "Makefile", "docs/guide.md"], "by_bo = 1\n"))
    text = bo.repo.run("merge-check").stdout
    assert "2 files with unpushed changes" in text and "not fetched here" in text

    bo.repo.git("fetch", "-q")
    report = bo.repo.json("merge-check", status=1)
    trial, (other,) = report["merges"][1], report["otherClones"]
    assert (trial["target"], trial["conflicts"][0]["path"]) == ("origin/coupons", "src/cart.py")
    assert other["unpushedOverlap"] == ["Makefile", "docs/guide.md"] and not other["needsFetch"]
    text = bo.repo.run("merge-check", "--all", status=1).stdout
    assert "origin/coupons, fetched" in text and " ago" in text

    stored = everything_stored(bo.repo)
    assert "Makefile" in stored and "by_ada" not in stored and "by_bo" not in stored


def test_a_fresh_clone_knows_how_old_its_refs_are_and_blames_nobody_for_main(clones, shop):
    ada = Visitor(clones[0], "ada")
    ada.repo.commit({"docs/guide.md": "by Ada\n"}).git("push", "-q", "origin", "ada")
    shop.commit({"Makefile": "newer:\n"}).git("clone", "-q", ".", "../cy")
    cy = Repo(shop.path / "../cy").write({"Makefile": "by_cy:\n"})
    report = cy.json("merge-check")
    assert [each["target"] for each in report["merges"]] == ["main", "origin/ada"]
    assert report["otherClones"][0]["fetchedAt"]
    let_minutes_pass(cy, 61)
    assert cy.json("merge-check")["otherClones"] == []


def test_what_hooks_quote_of_the_code_stays_out_of_the_database(shop, team):
    shop.add_worktree("../work", "work").write({"src/cart.py": "their_line = 1\n"})
    agent = Agent(shop, env={"REPOTECTOR_HOOK_SECONDS": "200"}).start()
    agent.write("src/cart.py", "our_line = 1\n")
    assert "their_line" in agent.stop(last_assistant_message="Now:\n```\nour_line = 1\n```").text
    agent.send("end")
    stored = everything_stored(shop)
    assert "Now:" in stored and "their_line" not in stored and "our_line" not in stored


def test_a_clone_that_is_moved_keeps_its_visits(clones, tmp_path):
    Visitor(clones[0], "ada")
    moved = Repo(clones[0].path.rename(tmp_path / "moved")).write({"new.py": ""})
    assert moved.json("depart")["filesTouched"] == ["new.py"]


def test_the_way_out_for_an_intent_without_an_id_works(shop, team, repository_id):
    shop.commit({".repotector/intent.json": {"domain": "shop"}})
    assert 'add "id"' in shop.run("register", status=2).stderr
    shop.commit({".repotector/intent.json": {"domain": "shop", "id": repository_id}})
    assert shop.run("register").stdout == "Nobody is inside.\n"


def test_the_control_room_shows_another_clone_s_visit(clones):
    Visitor(clones[0], "ada").run("claim", "src")
    with serving(clones[1].path) as link:
        replies = {name: urlopen(link.replace("/?", f"/api/{name}?")) for name in PANELS}
        panels = {name: json.load(reply) for name, reply in replies.items()}
    assert [name for name, panel in panels.items() if "error" in panel] == []
    assert panels["claims"]["holders"][0]["claimed"] == ["src/cart.py", "src/prices.py"]
