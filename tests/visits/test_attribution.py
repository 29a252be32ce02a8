import pytest

from repotector.operations.handshake import handshake
from repotector.register.visits import agent_key
from repotector.workspace.workspace import Workspace
from tests.support.repos import Repo
from tests.support.visits import Visitor, opened_register


def test_a_visit_touched_what_differs_committed_or_not_but_no_older_dirt(shop, either_store):
    shop.write({"dirt.py": "a = 1\n", "more_dirt.py": "a = 1\n"})
    ada = Visitor(shop, "ada")
    shop.git("mv", "docs/guide.md", "docs/manual.md")
    shop.commit({"more_dirt.py": "a = 2\n"})
    shop.write({"new/-odd \n\udce9.py": "b = 1\n"})
    expected = ["docs/guide.md", "docs/manual.md", "more_dirt.py", "new/-odd \n\udce9.py"]
    assert ada.touched() == expected


@pytest.mark.parametrize(
    "pull",
    [
        ("merge", "--autostash", "--no-edit", "main"),
        ("rebase", "--autostash", "main"),
    ],
)
def test_commits_that_were_only_pulled_in_are_left_out(shop, pull):
    work = shop.add_worktree("../work", "work").commit({"before.py": "a = 1\n"})
    prices = shop.read("src/prices.py")
    work.write({"src/prices.py": prices + "old_dirt = 1\n"})
    ada = Visitor(work, "ada")
    work.write({"own.py": "a = 1\n"}).git("add", "own.py")
    work.git("commit", "-qm", "own")
    shop.commit({"pulled.py": "a = 1\n", "src/prices.py": "pulled = 1\n" + prices})
    work.git(*pull)
    assert ada.touched() == ["own.py"]


def test_a_fast_forward_and_an_unfinished_merge_bring_nothing_of_the_visits(shop):
    other = shop.add_worktree("../other", "other").commit({"first.py": "a = 1\n"})
    ada = Visitor(shop, "ada")
    shop.git("merge", "--ff-only", "other")
    shop.write({"own.py": "a = 1\n"}).git("add", "own.py")
    shop.git("commit", "--amend", "-qm", "amended")
    other.commit({"second.py": "a = 1\n"})
    shop.git("merge", "--no-commit", "other")
    assert ada.touched() == ["own.py"]


def test_a_visit_may_make_the_first_commit(repo):
    ada = Visitor(repo, "ada")
    repo.commit({"a.py": "a = 1\n"})
    assert ada.touched() == ["a.py"]


@pytest.mark.parametrize("leaves", [None, "release", "depart"])
def test_files_under_another_visits_claim_are_left_out(shop, leaves):
    ada, bo = Visitor(shop, "ada"), Visitor(shop, "bo")
    bo.run("claim", "src")
    shop.write({"src/cart.py": "by_bo = 1\n", "docs/guide.md": "by Ada\n"})
    if leaves:
        bo.run(leaves)
        shop.write({"src/later.py": "by_ada = 1\n"})
    assert ada.touched() == ["docs/guide.md", *(["src/later.py"] if leaves else [])]


def test_a_later_claim_does_not_take_over_an_earlier_edit(shop, either_store):
    ada = Visitor(shop, "ada")
    shop.write({"src/cart.py": "by_ada = 1\n"})
    Visitor(shop, "bo").run("claim", "src")
    assert ada.touched() == ["src/cart.py"]


def test_with_hooks_a_persons_edit_is_unattributed(shop, either_store):
    key = agent_key("claude", "session")
    with Workspace(str(shop.path)) as workspace:
        visit = handshake(workspace, "ada", agent_key=key).visit
        assert handshake(workspace, "ada", agent_key=key).visit == visit
    with opened_register(shop) as register:
        register.claims.touch(register.visits.of_agent(key, str(shop.path)), ["src/cart.py"])
    shop.write({"src/cart.py": "by_ada = 1\n", "half.py": "def half(\n"})
    report = shop.json("depart", "--visit", visit)
    assert (report["filesTouched"], report["unattributed"]) == (["src/cart.py"], ["half.py"])


def test_a_visit_is_judged_in_its_own_worktree(shop, either_store):
    work = shop.add_worktree("../work", "work")
    ada = Visitor(work, "ada")
    work.write({"there.py": "a = 1\n"})
    shop.write({"here.py": "a = 1\n"})
    assert shop.json("depart", "--visit", ada.id)["filesTouched"] == ["there.py"]


def test_a_removed_worktree_leaves_its_commits_and_says_what_is_unknown(shop):
    work = shop.add_worktree("../work", "work")
    ada = Visitor(work, "ada")
    work.commit({"kept.py": "a = 1\n"})
    shop.git("worktree", "remove", "../work")
    report = shop.json("depart", "--visit", ada.id)
    assert report["filesTouched"] == ["kept.py"]
    assert "worktree is gone" in report["incomplete"][0]
    assert report["evidence"]["machineVerified"]["verdict"] == "unknown"


def test_a_visit_moves_with_its_repository(shop, tmp_path):
    Visitor(shop, "ada")
    moved = Repo(shop.path.rename(tmp_path / "moved"))
    moved.write({"new.py": ""}).run("claim", "new.py")
    assert moved.json("depart")["filesTouched"] == ["new.py"]
