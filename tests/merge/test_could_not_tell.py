import pytest

from repotector.git.repository import READ_LIMIT
from tests.merge.pairs import SHOP, git_shim, merges, numbered, verdicts
from tests.support.repos import Repo


def doubt(repo, target, *arguments, **options):
    merge = merges(repo, *arguments, status=2, **options)[target]
    assert (merge["verdict"], merge["conflicts"]) == ("unknown", [])
    (only,) = merge["couldNotTell"]
    return f"{only['reason']}; {only['remedy']}"


def test_git_older_than_2_38(pair, tmp_path):
    old = git_shim(tmp_path, 'case "$*" in *--version) echo git version 2.37.7; exit;; esac')
    assert "install git 2.38 or newer" in doubt(pair.alpha, "beta", "beta", env=old)


@pytest.mark.parametrize("ref", ["mian", "--output=x", "HEAD:notes.txt", "main..beta"])
def test_a_bad_ref(pair, ref):
    assert "check the spelling, or fetch it" in doubt(pair.alpha, ref, "--", ref)


def test_unrelated_histories(pair):
    pair.beta.git("switch", "--orphan", "pages")
    pair.beta.commit({"index.html": "hello\n"})
    assert "histories are unrelated" in doubt(pair.alpha, "pages", "pages")


def test_a_shallow_clone_without_the_merge_base(pair, tmp_path):
    pair.main.commit({"README.md": "main\n"})
    pair.alpha.commit({"notes.txt": "alpha\n"})
    url, clone = f"file://{pair.main.path}", Repo(tmp_path / "clone")
    pair.main.git("clone", "-q", "--depth=1", "--no-single-branch", url, str(clone.path))
    clone.git("switch", "alpha")
    assert "git fetch --unshallow" in doubt(clone, "main")
    clone.git("fetch", "--unshallow")
    assert verdicts(clone, status=0) == {"main": "pass"}


@pytest.mark.parametrize("command", ["rebase", "merge", "cherry-pick"])
def test_a_worktree_stopped_half_way(pair, command):
    pair.main.commit({"notes.txt": numbered(at_5="main's")})
    pair.beta.commit({"notes.txt": numbered(at_5="beta's")}).git(command, "main", status=1)
    pair.alpha.write({"README.md": "mine\n"})
    assert f"`git {command} --continue`" in doubt(pair.alpha, "beta")
    assert f"beta is in the middle of a {command}" in doubt(pair.beta, "main")
    pair.alpha.write({"notes.txt": numbered(at_5="mine")})
    assert verdicts(pair.alpha, status=1) == {"main": "fail", "beta": "unknown"}


def test_no_integration_branch(repo):
    repo.commit(SHOP).git("branch", "-m", "one")
    repo.git("switch", "-c", "two")
    assert "integrationBranch" in doubt(repo, "the integration branch")


def test_a_configured_branch_that_is_absent(repo):
    repo.commit({".repotector/intent.json": {"domain": "shop", "integrationBranch": "next"}})
    assert '"next" is not in this clone' in doubt(repo, "the integration branch")


def test_no_commit_yet(repo):
    assert "make a first commit" in doubt(repo, "the integration branch")


def test_a_file_too_large_to_read_matters_only_where_both_changed_it(pair):
    pair.alpha.write({"data.bin": b"a" * (READ_LIMIT + 1)})
    pair.beta.write({"README.md": "theirs\n"})
    assert verdicts(pair.alpha, status=0)["beta"] == "pass"
    pair.beta.write({"data.bin": b"b" * (READ_LIMIT + 1)})
    assert "too large to read" in doubt(pair.alpha, "beta")


def test_a_damaged_worktree_does_not_hide_the_others(pair):
    (pair.main.path / ".git/worktrees/beta/index").write_bytes(b"damaged")
    pair.alpha.write({"README.md": "mine\n"})
    assert verdicts(pair.alpha, status=2) == {"main": "pass", "beta": "unknown"}


def test_a_partial_clone_fetches_nothing(pair, tmp_path):
    pair.alpha.commit({"notes.txt": numbered(at_2="alpha's")})
    pair.main.commit({"notes.txt": numbered(at_20="main's")})
    pair.main.git("config", "uploadpack.allowFilter", "true")
    url, clone = f"file://{pair.main.path}", Repo(tmp_path / "clone")
    pair.main.git("clone", "-q", "--filter=blob:none", "-b", "alpha", url, str(clone.path))
    assert "git fetch --refetch" in doubt(clone, "origin/main")
