"""What may happen to a worktree, a disk or the clock while a visit is open."""

import shutil
import subprocess

import pytest

from tests.support.mcp import connect
from tests.support.needs import bound_by_permissions, posix_only
from tests.support.repos import Repo
from tests.support.visits import Visitor, let_minutes_pass

YEAR = 365 * 24 * 60


@pytest.fixture
def shop(repo):
    return repo.commit({".repotector/intent.json": {"domain": "shop"}, "src/cart.py": "a = 1\n"})


@pytest.fixture
def ada(shop):
    """She works in a linked worktree, and holds `src`."""
    visitor = Visitor(Repo(shop.add_worktree("../work", "work").path.resolve()), "ada")
    visitor.run("claim", "src")
    visitor.repo.commit({"src/kept.py": "a = 1\n"}).write({"src/cart.py": "a = 2\n"})
    return visitor


def test_a_visit_follows_git_worktree_move(shop, ada, tmp_path):
    shop.git("worktree", "move", "../work", "../moved")
    shop.add_worktree("../work", "newcomer")
    Visitor(shop, "bo").run("claim", "src", status=1)
    assert Repo(tmp_path / "moved").json("depart")["filesTouched"] == ["src/cart.py", "src/kept.py"]


def test_a_visit_follows_a_worktree_that_was_moved_by_hand(ada, tmp_path):
    moved = Repo(ada.repo.path.rename(tmp_path / "moved"))
    assert moved.json("depart")["filesTouched"] == ["src/cart.py", "src/kept.py"]


def test_a_visit_outlives_the_move_of_its_main_checkout(shop, ada, tmp_path):
    moved = Repo(shop.path.rename(tmp_path / "moved"))
    Visitor(moved, "bo").run("claim", "src", status=1)
    moved.git("worktree", "repair")
    assert ada.touched() == ["src/cart.py", "src/kept.py"]


@pytest.mark.parametrize("by_git", [True, False])
def test_a_removed_worktree_frees_its_claims_and_can_still_leave_a_summary(shop, ada, by_git):
    if by_git:
        shop.git("worktree", "remove", "--force", "../work")
        shop.add_worktree("../elsewhere/work", "namesake")
    else:
        shutil.rmtree(ada.repo.path)
    assert Visitor(shop, "bo").json("claim", "src")["granted"]
    assert "its worktree is gone" in shop.run("claim", "x", "--visit", ada.id, status=2).stderr
    shop.run("depart", "--visit", ada.id, "--summary", "Half done")
    (entry,) = shop.json("journal")["entries"]
    assert (entry["summary"], entry["filesTouched"]) == ("Half done", ["src/kept.py"])
    assert "ended already" in shop.run("depart", "--visit", ada.id, status=2).stderr


def test_a_copy_has_nobody_inside_and_leaves_the_original_alone(shop, ada, tmp_path):
    Visitor(shop, "bo").run("claim", "docs")
    copy = Repo(shutil.copytree(shop.path, tmp_path / "copy"))
    assert Visitor(copy, "cy").json("claim", "src", "docs")["granted"]
    assert [each["claims"] for each in shop.json("register")["open"]] == [["src"], ["docs"]]


def test_a_visit_goes_along_to_another_branch_and_through_a_rebase(shop, ada):
    shop.commit({"theirs.py": "a = 1\n"})
    ada.repo.git("switch", "-qc", "coupons")
    ada.repo.git("rebase", "-q", "--autostash", "main")
    report = ada.json("depart")
    assert (report["branch"], report["filesTouched"]) == ("coupons", ["src/cart.py", "src/kept.py"])


def test_a_clock_that_was_far_ahead_holds_no_claim_and_no_top_place_for_ever(shop):
    Visitor(shop, "early").run("depart", "--summary", "early")
    Visitor(shop, "ada").run("claim", "src")
    let_minutes_pass(shop, -YEAR)
    Visitor(shop, "bo").run("claim", "src", status=1)
    let_minutes_pass(shop, 61)
    late = Visitor(shop, "late")
    late.run("claim", "src")
    late.run("depart", "--summary", "late")
    assert shop.json("journal", "--limit", "1")["entries"][0]["who"] == "late"


@posix_only
@pytest.mark.parametrize("fault", ["full", "read-only"])
def test_a_disk_that_takes_nothing_loses_nothing(shop, fault):
    ada = Visitor(shop, "ada")
    ada.run("claim", "src")
    shop.write({"src/cart.py": "a = 2\n"})
    before, remedy = ["sh", "-c", 'ulimit -f 0; exec "$@"', "sh"], "free some space"
    if fault == "read-only":
        before, remedy = bound_by_permissions(), "allow writes"
        subprocess.run(["chmod", "-R", "a-w", shop.path / ".git"], check=True)

    def run(*arguments):
        done = shop._execute([*before, "repotector", *arguments], 2)
        assert remedy in done.stdout + done.stderr
        return done.stdout

    briefing = run("handshake")
    assert "verdict: pass" in briefing and "holds src" in briefing
    assert run("claim", "docs") == run("depart", "--summary", "Done") == ""
    subprocess.run(["chmod", "-R", "u+w", shop.path / ".git"], check=True)
    assert ada.touched() == ["src/cart.py"]
    assert shop.json("register", "--verify")["events"] == 3


@posix_only
def test_a_running_server_moves_with_its_repository(shop, tmp_path):
    with connect(shop) as server:
        server.handshake("ada")
        Repo(shop.path.rename(tmp_path / "moved")).write({"new.py": ""})
        assert server.call("claim", paths=["new.py"]).startswith("granted: true")
        assert "1 file touched: new.py" in server.call("depart")
