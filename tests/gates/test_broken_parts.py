"""One broken part never opens the rest."""

import json

import pytest

from repotector.operations.gates.branch import judge_branch
from repotector.operations.gates.uncommitted import judge_staged, judge_worktree
from repotector.workspace.workspace import Workspace
from tests.support.hooks import Agent
from tests.support.keys import github_token
from tests.support.repos import code_lines
from tests.support.verdicts import BASELINE, INTENT, edit_intent

LEAK = f'TOKEN = "{github_token()}"\n'
SOUND = {"domain": "shop", "protect": {"paths": ["LICENSE"]}}
FAULTS = {"LICENSE": "mine\n", "key.py": LEAK}
FOUND = [("protected-paths", "LICENSE"), ("secret-hygiene", "key.py")]


@pytest.fixture
def repo(repo):
    repo.commit({"LICENSE": "MIT\n", "tax.py": "rate = 1\n"})
    return repo.commit({INTENT: SOUND})


def blocked_everywhere(repo):
    """What blocks on disk, in the index and as an approved policy change against its parent."""

    def ask(judge):
        with Workspace(str(repo.path)) as workspace:
            found = judge(workspace).verdict.regressions
        return sorted({(each.gate, each.path) for each in found if each.gate != "syntax"})

    on_disk = ask(judge_worktree)
    repo.git("add", "-A")
    assert ask(judge_staged) == on_disk
    repo.commit()
    assert ask(lambda workspace: judge_branch(workspace, "HEAD~", "HEAD", ["policy"])) == on_disk
    return on_disk


@pytest.mark.parametrize(
    "broken",
    ["", '{"domain": "shop"', "<<<<<<< ours\n{}\n", {"domain": 1}, b"\xff\0", b" " * 8_000_001],
    ids=["empty", "cut", "conflict", "type", "binary", "huge"],
)
def test_breaking_the_intent_is_refused_and_the_last_readable_one_holds(repo, broken):
    assert blocked_everywhere(repo.write({INTENT: broken})) == [("policy", INTENT)]
    repo.commit({INTENT: "{still broken"})
    assert blocked_everywhere(repo.write(FAULTS)) == FOUND
    assert blocked_everywhere(repo.write({"key.py": None})) == []
    assert blocked_everywhere(repo.write({INTENT: SOUND})) == []


def test_a_branch_that_breaks_the_policy_still_gets_a_sarif_log(repo):
    repo.commit({INTENT: "{", BASELINE: "{"})
    log = json.loads(repo.run("gates", "--base", "HEAD~", "--format", "sarif", status=1).stdout)
    assert len(log["runs"][0]["results"]) == 2


def test_mending_the_intent_hides_no_loosening(repo):
    repo.commit({INTENT: "{"}).commit({INTENT: {"domain": "shop"}})
    assert "loosens the intent" in repo.run("gates", "--base", "HEAD~", status=1).stdout


def test_an_intent_for_a_later_release_may_be_committed_and_opens_nothing(repo):
    assert blocked_everywhere(edit_intent(repo, requires="99.0")) == []
    assert "upgrade" in repo.run("gates", status=2).stdout
    assert blocked_everywhere(repo.write(FAULTS)) == FOUND


def test_the_commit_that_deletes_the_intent_is_still_judged_by_it(repo):
    repo.write({INTENT: None, "key.py": LEAK}).git("add", "-A")
    assert "[secret-hygiene]" in repo.run("gates", "--staged", status=1).stdout


def test_an_intent_that_cannot_be_opened_opens_nothing(repo):
    repo.write({INTENT: None}).write({f"{INTENT}/inside": "", "key.py": LEAK}).git("add", "-A")
    assert "[secret-hygiene]" in repo.run("gates", "--staged", status=1).stdout
    assert Agent(repo).write("LICENSE", "mine\n").decision == "ask"


def test_an_intent_that_git_does_not_hold_is_remembered(repo):
    repo.commit({INTENT: None}).git("checkout", "-q", "--orphan", "fresh")
    repo.commit().write({".git/info/exclude": "/.repotector/\n", INTENT: SOUND}).run("gates")
    repo.write({INTENT: "{", "LICENSE": "mine\n"}).git("add", "-A")
    assert "[protected-paths]" in repo.run("gates", "--staged", status=1).stdout


def test_hooks_and_trial_merges_work_while_the_intent_and_the_baseline_are_broken(repo):
    repo.commit({INTENT: "{", BASELINE: "{"}).git("switch", "-qc", "uses")
    repo.commit({"cart.py": "from tax import rate\n"}).git("switch", "-q", "main")
    agent = Agent(repo)
    assert agent.write("LICENSE", "mine\n").decision == "ask"
    agent.write("tax.py", "from . import gone\nfrom .lost import x\n")
    assert "[broken-imports]" in agent.stop().text
    [merge] = repo.write({"tax.py": ""}).json("merge-check", "uses", status=1)["merges"]
    assert [each["path"] for each in merge["regressions"]] == ["cart.py"]


def test_accept_keeps_comments_and_never_writes_over_a_broken_intent(repo):
    typed = '// ours\n{\n  "domain": "shop", // the name\n  /* later */\n}\n'
    repo.commit({INTENT: typed}).write({"big.py": code_lines(400)})
    repo.write({INTENT: "{"}).run("accept", "big.py", "--why", "a table", status=2)
    assert repo.read(INTENT) == "{"
    repo.write({INTENT: typed}).run("accept", "big.py", "--why", "a table")
    assert all(each in repo.read(INTENT) for each in ("// ours", "// the name", "/* later */"))
    repo.run("gates")


def test_a_damaged_baseline_and_an_invalid_pattern_are_refused_and_open_nothing(repo):
    edit_intent(repo, canonRules=[{"id": "bad", "pattern": "(a"}]).write({BASELINE: "{"})
    assert blocked_everywhere(repo) == [("policy", BASELINE), ("policy", INTENT)]
    assert blocked_everywhere(repo.write(FAULTS)) == FOUND


def test_no_broken_manifest_or_record_opens_a_gate(repo):
    manifests = "package.json tsconfig.json pyproject.toml go.mod Cargo.toml pom.xml setup.cfg"
    records = ".repotector/decisions/a.md .repotector/verification/a.md .gitattributes"
    repo.commit({"a.ts": 'import "b";\n', "a.go": "package a\n", "src/lib.rs": ""})
    repo.commit(dict.fromkeys(f"{manifests} {records}".split(), b'---\n[{"\xff\0: <'))
    assert blocked_everywhere(repo.write(FAULTS)) == FOUND


def test_the_commit_hook_names_a_changed_file_that_it_did_not_read(repo):
    repo.run("hooks")
    repo.commit().write({"odd.py": b"\0\1"}).git("add", "-A")
    assert "odd.py: not " in repo._execute(["git", "commit", "-qm", "odd"], 0).stderr
    repo.commit({INTENT: json.dumps(SOUND | {"version": 2})}).write({"a.py": ""}).git("add", "-A")
    assert "upgrade Repotector" in repo._execute(["git", "commit", "-qm", "later"], 0).stderr
