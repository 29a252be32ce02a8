import pytest

from tests.support.verdicts import blocked, blocked_everywhere, edit_intent

LICENSE = [("protected-paths", "LICENSE")]


@pytest.fixture
def repo(repo):
    repo.commit({"LICENSE": "MIT\n", "ci/test.yml": "on: push\n"})
    return repo.guard(protect={"paths": ["LICENSE", "ci/**"]})


def test_edits_additions_and_moves_block_and_no_baseline_excuses_them(repo):
    repo.git("mv", "ci/test.yml", "test.yml")
    repo.write({"LICENSE": "GPL\n", "ci/new.yml": "on: pull_request\n"}).run("baseline")
    paths = [path for _, path in blocked_everywhere(repo)]
    assert paths == ["LICENSE", "ci/new.yml", "ci/test.yml"]
    assert blocked(repo) == []


def test_editing_the_intent_overrides_it_locally_but_not_in_ci(repo):
    edit_intent(repo, protect={"paths": ["ci/**"]}).write({"LICENSE": "GPL\n"})
    assert blocked(repo) == []
    policy = [("policy", ".repotector/intent.json")]
    assert blocked(repo.commit(), "--base", "HEAD~") == policy + LICENSE
    assert blocked(repo, "--base", "HEAD~", "--approved", "protected-paths") == policy
    assert blocked(repo, "--base", "HEAD~", "--approved") == []


@pytest.mark.parametrize("hook", ["pre-merge-commit", "pre-commit"])
def test_a_merge_is_not_blamed_for_what_main_changed(repo, hook):
    repo.git("branch", "feature")
    repo.commit({"LICENSE": "GPL\n", "forced.py": "from .gone import x\n"})
    repo.git("switch", "-q", "feature")
    repo.commit({"app.py": ""})
    repo.write({f".git/hooks/{hook}": "#!/bin/sh\nrepotector gates --staged > .git/said\n"})
    (repo.path / ".git/hooks" / hook).chmod(0o755)
    if hook == "pre-commit":
        repo.git("merge", "--no-commit", "main")
        repo.git("commit", "-m", "merge")
    else:
        repo.git("merge", "-m", "merge", "main")
    assert repo.read(".git/said").startswith("verdict: pass")
    assert blocked(repo, "--base", "main") == []


def test_a_squash_of_main_passes_but_no_change_of_ones_own(repo):
    repo.git("branch", "feature")
    repo.git("branch", "side")
    repo.commit({"LICENSE": "GPL\n"}).git("switch", "-q", "side")
    repo.commit({"LICENSE": "Mine\n"}).git("switch", "-q", "feature")
    repo.commit({"app.py": ""}).git("merge", "--squash", "main")
    assert blocked(repo, "--staged") == []
    repo.write({"LICENSE": "Mine\n"}).git("add", "LICENSE")
    assert blocked(repo, "--staged")
    repo.git("reset", "--hard")
    repo.git("merge", "--squash", "side")
    assert blocked(repo, "--staged")


def test_a_merge_cannot_smuggle_in_an_edit_of_its_own(repo):
    repo.git("branch", "feature")
    repo.commit({"LICENSE": "GPL\n"}).git("switch", "-q", "feature")
    repo.commit({"app.py": ""}).git("merge", "--no-commit", "main")
    repo.write({"LICENSE": "Mine\n"}).git("add", "-A")
    assert blocked(repo, "--staged") == LICENSE
