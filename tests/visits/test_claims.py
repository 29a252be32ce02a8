import json
import subprocess

import pytest

from repotector.intent.zones import Zone
from tests.support.visits import Visitor, let_minutes_pass, opened_register


def test_a_refusal_says_who_why_and_since_when_and_grants_nothing(shop, either_store):
    ada, bo = Visitor(shop, "ada"), Visitor(shop.add_worktree("../bo", "bo"), "bo")
    ada.run("claim", "**/*.sql", "--reason", "new tables")
    refusal = bo.run("claim", "docs/guide.md", "db/new.sql", status=1).stdout
    assert refusal.startswith("granted: false")
    assert all(part in refusal for part in ("ada", '"new tables"', "since 2", "**/*.sql"))
    assert ada.json("claim", "docs/guide.md")["granted"]
    assert bo.json("claim", "src/*.css")["granted"]
    ada.run("release")
    assert bo.json("claim", "db/new.sql")["granted"]
    log = shop.json("register")["events"]
    assert [each["event"] for each in log][:5] == ["claim", "release", "claim", "claim", "refusal"]
    assert {each["user"] for each in log} == {"Test <test@example.invalid>"}


def test_exactly_one_of_many_simultaneous_claimants_wins(shop, either_store):
    visits = [Visitor(shop, f"agent {number}").id for number in range(6)]
    commands = [["repotector", "claim", "src", "--json", "--visit", each] for each in visits]
    racers = [subprocess.Popen(each, cwd=shop.path, stdout=subprocess.PIPE) for each in commands]
    assert sum(json.loads(racer.communicate()[0])["granted"] for racer in racers) == 1
    assert shop.json("register", "--verify")["events"] == 12


def test_paths_are_read_from_the_folder_of_the_request(shop):
    given = ("./cart.py", "new/", "../*.toml", "/docs-new/a.md", str(shop.path / "Makefile"))
    paths = Visitor(shop, "ada").json("claim", *given, cwd="src")["paths"]
    assert paths == ["src/cart.py", "src/new/", "./*.toml", "docs-new/a.md", "Makefile"]


def test_a_path_that_cannot_be_claimed_is_a_clear_error(shop):
    ada = Visitor(shop, "ada")
    for path, cause in (("../x", "outside"), ("", "empty"), ("!src", "leave paths out")):
        assert cause in ada.run("claim", path, status=2).stderr


def test_a_grant_warns_of_imports_between_zones(shop):
    ada, bo = Visitor(shop, "ada"), Visitor(shop, "bo")
    ada.run("claim", "src/prices.py")
    (warning,) = bo.json("claim", "src/c*.py")["warnings"]
    assert "imports the zone of ada" in warning and "src/cart.py imports src/prices.py" in warning
    assert "is imported by the zone of bo" in ada.run("claim", "src/prices.py").stdout
    assert bo.json("claim", "docs")["warnings"] == []


@pytest.mark.parametrize("wrap", [lambda leases: leases, lambda leases: {"leases": leases}])
def test_a_lease_in_a_psx_mirror_counts_as_a_claim(shop, wrap):
    leases = wrap([{"who": "queue", "paths": ["src/**"], "reason": "landing"}])
    shop.write({".psx/merge/leases.json": b"\xef\xbb\xbf" + json.dumps(leases).encode()})
    ada = Visitor(shop, "ada")
    (conflict,) = ada.json("claim", "src/cart.py", status=1)["conflicts"]
    assert (conflict["who"], conflict["reason"]) == ("queue", "landing")
    shop.write({".psx/merge/leases.json": "{"})
    assert "could not check the leases" in ada.run("claim", "docs", status=2).stderr


def test_a_soft_claim_warns_and_never_refuses(shop, either_store):
    ada, bo = Visitor(shop, "ada"), Visitor(shop, "bo")
    with opened_register(shop) as register:
        visit = register.visits.get(ada.id)
        register.claims.touch(visit, ["src/cart.py"])
        assert [claim.soft for claim in register.claims.holders("src/cart.py")] == [True]
        assert "has edited src/cart.py" in bo.run("claim", "src").stdout
        register.claims.settle(visit, {"src/cart.py": "merged"})
        assert [claim.visit.who for claim in register.claims.holders("src/cart.py")] == ["bo"]


def test_activity_renews_a_lease_and_a_real_lapse_is_told_once(shop, either_store):
    ada = Visitor(shop, "ada")
    ada.run("claim", "src")
    for _ in range(2):
        let_minutes_pass(shop, 50)
        ada.run("claim", "Makefile")
    assert not Visitor(shop, "bo").json("claim", "src", status=1)["granted"]

    shop.write({"src/cart.py": "half = 1\n"})
    let_minutes_pass(shop, 61)
    grant = Visitor(shop, "cy").json("claim", "src")
    assert grant["unfinished"][0]["files"] == ["src/cart.py"]
    told = ada.run("claim", "docs", status=2).stderr
    assert "lapsed" in told and "src" in told
    assert ada.json("claim", "docs")["granted"]
    assert ada.touched() == ["src/cart.py"]


def test_a_lapsed_visit_can_still_leave_its_summary(shop, either_store):
    ada = Visitor(shop, "ada")
    let_minutes_pass(shop, 61)
    assert shop.json("journal")["entries"][0]["reason"] == "its lease ran out"
    shop.run("depart", "--summary", "late but done")
    assert [each["summary"] for each in shop.json("journal")["entries"]] == ["late but done"]
    assert "has ended" in ada.run("depart", status=2).stderr


def test_without_an_id_a_command_never_guesses_between_visits(shop):
    assert "handshake" in shop.run("claim", "src", status=2).stderr
    ada = Visitor(shop, "ada")
    assert shop.json("claim", "src")["granted"]
    bo = Visitor(shop, "bo")
    assert ada.id in shop.run("depart", status=2).stderr
    assert shop.json("depart", env={"REPOTECTOR_VISIT": bo.id})["who"] == "bo"
    assert "unknown visit" in shop.run("release", "--visit", "caf\udce9", status=2).stderr


def test_other_commands_keep_their_visit_alive_but_watching_does_not(shop, either_store):
    ada = Visitor(shop, "ada")
    for command, env in (("graph", {}), ("register", {"REPOTECTOR_VISIT": ada.id})):
        let_minutes_pass(shop, 50)
        shop.run(command, env=env)
    let_minutes_pass(shop, 50)
    assert len(shop.json("register")["open"]) == 1
    let_minutes_pass(shop, 11)
    shop.run("graph")
    assert shop.json("register")["open"] == []


def test_a_claim_holds_in_any_letter_case_only_on_a_disk_that_ignores_it(shop):
    ada, bo = Visitor(shop, "ada"), Visitor(shop, "bo")
    if not (shop.path / ".GIT").exists():
        ada.run("claim", "DOCS")
        bo.run("claim", "docs")
        (shop.path / ".GIT").mkdir()
    ada.run("claim", "SRC/Cart.py", "caf\u00e9/")
    for path in ("src/cart.py", "src/*.PY", "cafe\u0301/menu.py"):
        bo.run("claim", path, status=1)
    shop.write({"src/cart.py": "a = 1\n"})
    assert ada.json("depart")["offClaim"] == []


def test_a_hook_finds_the_holder_of_a_file_however_the_claim_was_written(shop):
    covering = {
        ".": "a.py", "./*.py": "a.py", "x*.py": "lib/xy.py", "{a,b}/c": "b/c/d.py",
        "src/": "src/a.py", "src/c*": "src/cart.py", "é/": "é/a.py", 'a"b': 'a"b', ".ci": ".ci/run",
    }  # fmt: skip
    ada = Visitor(shop, "ada")
    with opened_register(shop) as register:
        visit = register.visits.get(ada.id)
        for name, path in covering.items():
            register.claims.request(visit, [Zone.parse(name, str(shop.path))], "")
            assert [claim.zone.name for claim in register.claims.holders(path)] == [name]
            register.claims.release(visit)


def test_a_method_may_be_claimed_without_its_class(shop):
    shop.commit({"src/models.py": "class Cart:\n    def total(self): ...\n"})
    ada, bo = Visitor(shop, "ada"), Visitor(shop, "bo")
    assert ada.json("claim", "src/models.py:total")["paths"] == ["src/models.py:Cart.total"]
    assert not bo.json("claim", "src/models.py:Cart", status=1)["granted"]


def test_two_definitions_in_one_file_clash_only_if_one_holds_the_other(shop):
    shop.commit({"src/models.py": "class Cart:\n    size = 1\nclass CartItem: ..."})
    ada, bo = Visitor(shop, "ada"), Visitor(shop, "bo")
    granted = ada.json("claim", "models.py:Cart", cwd="src")
    assert (granted["paths"], granted["warnings"]) == (["src/models.py:Cart"], [])
    for taken in ("src/models.py:Cart", "src/models.py::Cart::size", "src/models.py", "src"):
        assert "src/models.py:Cart is held by ada" in bo.run("claim", taken, status=1).stdout
    bo.run("mission", "items", "--acceptance", "x", "--claim", "src/models.py:CartItem")
    assert not ada.json("claim", "src/models.py:CartItem.price", status=1)["granted"]
    assert "does not define Cart yet" in bo.run("claim", "src/new.py:Cart").stdout
    for path, cause in (("a.py:12", "a name"), ("*.py:A", "one file"), ("a.md:A", "all of it")):
        assert cause in ada.run("claim", path, status=2).stderr
