import pytest

from repotector.register.team import URL_VARIABLE
from tests.support.visits import Visitor, behind_its_back, opened_register

LOCAL = {URL_VARIABLE: "local"}


def test_a_history_moves_to_the_team_and_back_with_its_chain(clones, tmp_path):
    home, other = clones
    Visitor(home, "early", env=LOCAL).run("depart", "--summary", "Refunds next", env=LOCAL)
    ada = Visitor(home, "ada", env=LOCAL)
    ada.run("claim", "src", env=LOCAL)
    home.write({"src/cart.py": "by_ada = 1\n"}).run("register", "--export", "../out", env=LOCAL)
    head = home.json("register", "--verify", env=LOCAL)

    assert other.json("register", "--import", "../out")["events"] == 4
    assert other.json("register", "--import", "../out")["events"] == 0
    assert other.json("register", "--verify") == head
    assert other.json("register")["open"][0]["claims"] == ["src"]
    assert ada.touched() == ["src/cart.py"]
    assert other.json("register", "--import", "../out")["visits"] == 0

    back = home.run("register", "--export").stdout
    assert home.json("register", "--import", stdin=back, env=LOCAL)["events"] == 1
    assert home.json("register", "--verify", env=LOCAL) == other.json("register", "--verify")
    assert home.json("journal", env=LOCAL) == other.json("journal")


def test_two_histories_join_and_a_path_is_still_held_once(clones):
    for repo, who in zip(clones, ("ada", "bo"), strict=True):
        Visitor(repo, who, env=LOCAL).run("depart", "--summary", who, env=LOCAL)
        Visitor(repo, who, env=LOCAL).run("claim", "src", env=LOCAL)
        exported = repo.run("register", "--export", env=LOCAL).stdout
        report = repo.json("register", "--import", stdin=exported)
    assert report["outclaimed"] == ["bo"]
    assert [each["claims"] for each in repo.json("register")["open"]] == [["src"], []]
    assert [each["summary"] for each in repo.json("journal")["entries"]] == ["bo", "ada"]
    assert repo.json("register", "--verify")["events"] == 9


@pytest.fixture
def exported(shop):
    with opened_register(shop) as register, register.transaction:
        for _ in range(250):
            register.events.append("decision", {"chose": "café"}, "Test")
    return shop.run("register", "--export").stdout


def test_equal_events_all_arrive_from_a_file_as_an_editor_saves_it(shop, exported, postgres):
    shop.write({"../saved": ("\ufeff" + exported.replace("\n", "\r\n") + "\r\n").encode()})
    team = {URL_VARIABLE: postgres.url()}
    assert shop.json("register", "--import", "../saved", env=team)["events"] == 250


def test_a_file_that_is_not_this_repositorys_whole_history_is_refused(
    shop, exported, repository_id
):
    for text, cause in [
        (exported.replace("Test", "Else", 1), "was edited"),
        (exported[: exported.rindex("\n", 0, -1)], "cut short"),
        (exported.replace(repository_id, "other"), "another repository"),
        (exported.replace('"version": 1', '"version": 2'), "later Repotector"),
        ("[1]\n", "not a whole export"),
    ]:
        assert cause in shop.run("register", "--import", stdin=text, status=2).stderr


def test_an_export_overwrites_no_other_file_and_hides_no_broken_chain(shop, exported):
    assert "is no earlier export" in shop.run("register", "--export", "Makefile", status=2).stderr
    behind_its_back(shop, "DELETE FROM events WHERE seq = 2")
    assert "event 2 was removed" in shop.run("register", "--export", status=2).stderr
