"""Who hears of a weakened check, and what it stops."""

from tests.support.hooks import SILENCE, Agent
from tests.support.landing import Shop
from tests.support.needs import posix_only
from tests.support.visits import Visitor

TEST = "from tax import tax\n\n\ndef test_tenth():\n    assert tax(100) == 10\n"
FILES = {"tax.py": "def tax(n):\n    return n // 10\n", "tests/test_tax.py": TEST}
SHORTCUT = {"tests/test_tax.py": TEST.replace("tax(100) == 10", "True")}
SAID = "tests/test_tax.py:5: an assertion can no longer fail in test_tenth"


def gates_of(findings):
    return [each["gate"] for each in findings]


def test_it_warns_at_a_commit_and_in_ci(repo):
    repo.commit(FILES).guard().write(SHORTCUT).git("add", "-A")
    assert SAID in repo.run("gates", "--staged").stdout
    assert gates_of(repo.commit().json("gates", "--base", "HEAD~")["warnings"]) == [
        "weakened-checks"
    ]


def test_set_to_error_it_fails_until_approved_and_a_branch_cannot_unset_that(repo):
    repo.commit(FILES).guard(gates={"weakened-checks": "error"}).write(SHORTCUT).git("add", "-A")
    repo.run("gates", "--staged", status=1)
    repo.commit({".repotector/intent.json": {"domain": "shop"}})
    found = repo.json("gates", "--base", "HEAD~", status=1)["regressions"]
    assert gates_of(found) == ["policy", "weakened-checks"]
    repo.run("gates", "--base", "HEAD~", "--approved")


def test_a_merge_is_not_blamed_for_what_one_side_did(repo):
    repo.commit(FILES).guard().git("switch", "-qc", "side")
    repo.commit(SHORTCUT).git("switch", "-q", "main")
    repo.commit({"tests/test_tax.py": f'"""Tax."""\n{TEST}'}).git("merge", "--no-commit", "side")
    assert repo.json("gates", "--staged")["warnings"] == []


def test_a_file_that_is_too_large_to_compare_is_listed_and_not_called_deleted(repo):
    repo.commit(FILES).guard().write({"tests/test_tax.py": TEST + "# padding\n" * 110_000})
    answer = repo.json("gates")
    assert answer["warnings"] == [] and "weakened-checks" in gates_of(answer["skipped"])


def test_an_agent_is_told_once_at_the_end_of_its_turn(repo):
    agent = Agent(repo.commit(FILES).guard()).start()
    agent.shell("git rm -q tests/test_tax.py && git commit -qm tidy")
    told = agent.stop().text
    assert "make the checks prove less" in told
    assert "tests/test_tax.py: deleted, while the code under test remains: test_tenth" in told
    assert agent.stop() == SILENCE


def test_the_evidence_pack_shows_it_beside_what_the_agent_declared(repo):
    ada = Visitor(repo.commit(FILES).guard(), "ada")
    ada.run("mission", "Mend the tax", "--acceptance", "Tests pass")
    repo.commit(SHORTCUT)
    left = ada.run("depart", "--done", "1").stdout
    assert left.index(f"weakened: {SAID}") < left.index('done: "Tests pass"')
    assert f"verified weakened: {SAID}" in repo.run("journal").stdout


@posix_only
def test_land_holds_the_branch_until_a_person_approves_that_very_change(repo, tmp_path):
    shop = Shop(repo.path, tmp_path / "runs").commit({"tests/test_tax.py": TEST}).with_intent()
    shop.branch("work", SHORTCUT)
    held = shop.refusal("work")
    assert held["kind"] == "approval" and "can no longer fail" in str(held)
    shop.run("accept", "--branch", "work", "--why", "the rate is going away")
    shop.branch("work", {"tests/test_tax.py": None}, "work")
    assert shop.refusal("work")["kind"] == "approval"
    shop.run("accept", "--branch", "work", "--why", "and so is its test")
    assert shop.land("work")["landed"] == ["work"]
