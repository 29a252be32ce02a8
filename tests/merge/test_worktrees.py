"""Which worktrees are tried, and whose changes each pair answers for."""

import shutil

import pytest

from tests.merge.pairs import SHOP, age, failing_pairs, git_shim, merges, numbered, verdicts
from tests.support.repos import Repo


def squash(main, branch):
    main.git("merge", "--squash", branch)
    main.git("commit", "-m", f"squash {branch}")


def test_forty_squash_merged_worktrees_cause_no_collision_and_no_git_call(repo, tmp_path):
    repo.commit({**SHOP, "notes.txt": numbered(120)})
    log = tmp_path / "calls"
    counting = git_shim(tmp_path, f'echo >> "{log}"')
    old = [repo.add_worktree(f"../old-{n}", f"old-{n}") for n in range(40)]
    for number, worktree in enumerate(old):
        worktree.commit({"notes.txt": numbered(120, **{f"at_{3 * number + 1}": "draft"})})
        worktree.commit({"notes.txt": numbered(120, **{f"at_{3 * number + 1}": f"old {number}"})})
        squash(repo, f"old-{number}")
    repo.commit({"notes.txt": numbered(120).upper()})
    mine = repo.add_worktree("../mine", "mine").write({"notes.txt": "rewritten\n"})

    report = mine.json("merge-check")
    assert [merge["target"] for merge in report["merges"]] == ["main"]
    assert report["mergedWorktrees"] == 41
    assert failing_pairs(mine, status=0) == []
    assert verdicts(old[7], status=0) == {"main": "pass", "mine": "pass"}

    def git_calls():
        log.write_text("")
        mine.run("merge-check", env=counting)
        return len(log.read_text())

    for worktree in old:
        age(worktree, days=2)
    beside_forty = git_calls()
    for worktree in old:
        shutil.rmtree(worktree.path)
    assert beside_forty == git_calls()


def test_a_rebase_merged_branch_holds_no_work(pair):
    pair.beta.commit({"notes.txt": numbered(at_5="one")}).commit(
        {"notes.txt": numbered(at_5="two")}
    )
    pair.main.commit({"README.md": "# Moved on\n"}).git("cherry-pick", "main..beta")
    pair.main.commit({"notes.txt": numbered(at_5="three")})
    assert verdicts(pair.alpha.write({"new.txt": "x\n"}), status=0) == {"main": "pass"}


def test_work_after_a_squash_counts_and_the_squashed_part_does_not(pair):
    pair.beta.commit({"notes.txt": numbered(at_5="squashed")})
    squash(pair.main, "beta")
    pair.main.commit({"notes.txt": numbered(at_5="changed since")})
    pair.alpha.git("merge", "main")
    pair.alpha.write({"notes.txt": numbered(at_5="mine"), "README.md": "mine\n"})
    pair.beta.write({"README.md": "theirs\n"})
    assert verdicts(pair.beta, status=1) == {"main": "pass", "alpha": "fail"}
    pair.beta.commit()
    assert [c["path"] for c in merges(pair.alpha, status=1)["beta"]["conflicts"]] == ["README.md"]


def test_a_squash_that_was_undone_is_work_again(pair):
    pair.alpha.write({"notes.txt": numbered(at_5="mine")})
    pair.beta.commit({"notes.txt": numbered(at_5="theirs")})
    squash(pair.main, "beta")
    assert verdicts(pair.alpha, status=1) == {"main": "fail"}
    pair.main.git("reset", "--hard", "HEAD~")
    assert verdicts(pair.alpha, status=1) == {"main": "pass", "beta": "fail"}


def test_a_branch_that_restores_old_content_holds_work(repo):
    repo.commit(SHOP).commit({"notes.txt": numbered(at_5="newer")})
    beta = repo.add_worktree("../beta", "beta").commit({"notes.txt": numbered()})
    repo.commit({"notes.txt": numbered(at_5="newest")})
    assert verdicts(beta, status=1) == {"main": "fail"}


@pytest.mark.parametrize(
    "own_edit", [{"README.md": "# B\n"}, {"notes.txt": numbered(at_5="main's", at_25="b")}]
)
def test_a_conflict_with_main_is_not_blamed_on_a_newer_branch(repo, own_edit):
    alpha = repo.commit(SHOP).add_worktree("../alpha", "alpha")
    alpha.commit({"notes.txt": numbered(at_5="alpha's")})
    repo.commit({"notes.txt": numbered(at_5="main's")})
    beta = repo.add_worktree("../beta", "beta").write(own_edit)
    assert verdicts(alpha, status=1) == {"main": "fail", "beta": "pass"}
    assert verdicts(beta, status=0) == {"main": "pass", "alpha": "pass"}
    assert failing_pairs(repo) == [("alpha", "main")]


def test_two_branches_that_both_conflict_with_main_do_not_collide(pair):
    pair.alpha.commit({"notes.txt": numbered(at_5="alpha's")})
    pair.beta.commit({"notes.txt": numbered(at_20="beta's")})
    pair.main.commit({"notes.txt": None})
    assert failing_pairs(pair.main) == [("alpha", "main"), ("beta", "main")]


def test_a_branch_stacked_on_another_does_not_collide_with_it(pair):
    pair.alpha.commit({"notes.txt": numbered(at_5="first")})
    pair.beta.git("merge", "alpha")
    pair.beta.commit({"notes.txt": numbered(at_5="second")})
    pair.main.commit({"README.md": "# Moved on\n"})
    pair.beta.git("merge", "--no-edit", "main")
    assert failing_pairs(pair.alpha.write({"new.txt": "x\n"}), status=0) == []


def test_uncommitted_work_on_the_integration_branch_is_a_side_of_its_own(pair):
    pair.main.write({"notes.txt": numbered(at_5="a person's")})
    pair.alpha.write({"notes.txt": numbered(at_5="mine")})
    assert verdicts(pair.alpha, status=1) == {"main": "pass", "main (worktree)": "fail"}


def test_a_long_idle_worktree_is_only_counted(pair):
    pair.alpha.write({"notes.txt": numbered(at_5="mine")})
    age(pair.beta.commit({"notes.txt": numbered(at_5="theirs")}), days=30)
    assert pair.alpha.json("merge-check")["idleWorktrees"] == 1
    assert "1 worktree idle for over 14 days" in pair.alpha.run("merge-check").stdout
    assert verdicts(pair.alpha, "beta", status=1) == {"beta": "fail"}


def test_the_matrix_shows_every_pair(pair):
    gamma = pair.main.add_worktree("../gamma", "gamma").write({"README.md": "gamma\n"})
    for side in (pair.alpha, pair.beta):
        side.write({"notes.txt": numbered(at_5=side.path.name)})
    assert gamma.run("merge-check", "--all", status=1).stdout.splitlines()[:8] == [
        "verdict: fail (1 conflict: alpha + beta)",
        "          0  1  2  3",
        " 0 main   -  .  .  .",
        " 1 alpha  .  -  X  .",
        " 2 beta   .  X  -  .",
        " 3 gamma  .  .  .  -",
        "(X collides, . merges cleanly, ? could not tell)",
        "alpha + beta: fail",
    ]


def test_a_target_is_tried_alone(pair):
    pair.beta.commit({"README.md": "beta\n"}).git("tag", "v1")
    for side in (pair.alpha, pair.beta):
        side.write({"notes.txt": numbered(at_5=side.path.name)})
    assert verdicts(pair.alpha, "v1", status=0) == {"v1": "pass"}


def test_the_remotes_default_branch_is_tried_and_not_the_own_upstream(repo, tmp_path):
    repo.commit(SHOP).git("branch", "-m", "stable")
    repo.git("clone", "-q", ".", str(tmp_path / "clone"))
    clone = Repo(tmp_path / "clone")
    clone.git("switch", "-c", "feature")
    clone.commit({"notes.txt": numbered(at_5="mine")}).git("push", "-u", "origin", "feature")
    repo.commit({"notes.txt": numbered(at_5="theirs")})
    assert verdicts(clone, status=0) == {"stable": "pass"}
    clone.git("fetch")
    assert verdicts(clone, status=1) == {"origin/stable": "fail"}


def test_the_intent_names_the_integration_branch(pair):
    pair.beta.commit({"notes.txt": numbered(at_5="theirs")})
    intent = {"domain": "shop", "integrationBranch": "beta"}
    pair.alpha.write({".repotector/intent.json": intent, "notes.txt": numbered(at_5="mine")})
    assert verdicts(pair.alpha, status=1) == {"beta": "fail"}


def test_the_integration_branchs_checkout_is_told_of_a_conflict_but_not_blamed(pair):
    pair.alpha.write({"notes.txt": numbered(at_5="alpha's")})
    pair.main.commit({"notes.txt": numbered(at_5="main's")})
    assert "note: it has 1 conflict with main itself" in pair.main.run("merge-check").stdout


def test_the_same_edit_in_another_place_is_no_squash(pair):
    pair.beta.commit({"notes.txt": numbered(at_5="line 5\nadded")})
    pair.main.commit({"notes.txt": numbered(at_20="line 20\nadded")})
    assert verdicts(pair.alpha, status=0) == {"main": "pass", "beta": "pass"}


def test_nested_detached_and_moved_worktrees(pair, tmp_path):
    nested = pair.main.add_worktree(".claude/worktrees/task", "task")
    nested.write({"notes.txt": numbered(at_5="theirs")}).git("switch", "--detach")
    moved = Repo(pair.alpha.path.rename(tmp_path / "moved"))
    moved.write({"notes.txt": numbered(at_5="mine")})
    assert verdicts(moved, status=1) == {"main": "pass", "task (detached)": "fail"}


def test_detached_worktrees_in_like_named_folders_are_told_apart(pair):
    for name in ("one", "two"):
        tree = pair.main.add_worktree(f"../{name}/shop", name)
        tree.write({"notes.txt": numbered(at_5=name)}).git("switch", "--detach")
    expected = {"main": "pass", "one/shop (detached)": "pass", "two/shop (detached)": "pass"}
    assert verdicts(pair.alpha, status=0) == expected
    assert (
        "one/shop (detached) + two/shop" in pair.main.run("merge-check", "--all", status=1).stdout
    )
