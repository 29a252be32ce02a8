"""Setting up in sparse checkouts and linked worktrees, and after an accident."""

from tests.support.needs import posix_only
from tests.support.repos import Repo
from tests.support.wiring import assert_gated, clone

FILES = {"pkg/a.py": "x = 1\n"}


def test_init_reports_the_atlas_that_it_leaves_behind(repo):
    assert repo.commit(FILES).json("init")["fingerprint"] == repo.json("refresh")["fingerprint"]


def test_init_replaces_nothing_that_a_sparse_checkout_leaves_out(repo):
    repo.commit(FILES).run("init")
    sparse = clone(repo.commit())
    sparse.git("sparse-checkout", "set", "pkg")
    assert "this sparse checkout leaves it out" in sparse.run("init").stdout
    assert sparse.git("status", "--porcelain") == ""
    assert sparse.json("gates")["verdict"] == "pass"


def test_a_linked_worktree_shares_a_local_set_up_and_leaves_it_whole(repo):
    repo.commit(FILES).run("init", "--local")
    repo.run("hooks")
    linked = repo.add_worktree("../linked", "feature")
    assert_gated(linked)
    said = linked.json("init")
    assert said["local"]
    assert ".repotector/intent.json" not in [change["path"] for change in said["changes"]]
    assert linked.git("status", "--porcelain") == ""
    linked.run("uninstall")
    assert repo.git("status", "--porcelain") == linked.git("status", "--porcelain") == ""
    assert (repo.path / ".git/hooks/pre-commit").exists()


def test_init_says_when_git_ignores_the_intent(repo):
    repo.write({".gitignore": ".*\n"})
    assert "git ignores .repotector/" in repo.run("init").stdout


@posix_only
def test_a_write_that_fails_names_the_file_and_loses_nothing(repo):
    repo.commit({**FILES, "AGENTS.md": "mine\n" * 2000})
    failed = repo._execute(["sh", "-c", "ulimit -f 8; exec repotector init"], 2)
    assert "AGENTS.md\nhint: free some space" in failed.stderr
    assert repo.git("status", "--porcelain") == ""


def test_a_line_break_in_the_path_is_not_taken_for_another_repository(repo):
    twin = Repo.create(f"{repo.path}\nold")
    assert "holds a line break" in twin.run("init", status=2).stderr
