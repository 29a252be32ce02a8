"""An approval covers a content, follows it through git's commands, and covers nothing else."""

import json
import os
import time
from hashlib import sha256

import pytest

from repotector.gates.approvals import is_approved
from repotector.git.snapshot import Snapshot, diff
from repotector.operations.accept import accept
from repotector.operations.gates.uncommitted import judge_staged
from repotector.workspace.workspace import Workspace
from tests.support.hooks import SILENCE, Agent
from tests.support.repos import Repo
from tests.support.verdicts import INTENT

CI = "ci/test.yml"


class Project(Repo):
    def edit(self, line, text="edited"):
        lines = self.read(CI).split("\n")
        lines[line] = f"step{line}: {text}"
        return self.write({CI: "\n".join(lines)})

    def accept(self, path=CI, base=None):
        with Workspace(str(self.path)) as workspace:
            accept(workspace, [path], "agreed", base)
        return self

    def do(self, *commands):
        for command in commands:
            self.git(*command.split(), status=None)
        return self

    def may_commit(self):
        self.git("add", "-A")
        assert self.git("diff", "--cached", "--name-only")
        with Workspace(str(self.path)) as workspace:
            return judge_staged(workspace).verdict.outcome == "pass"

    def branch_is_approved(self):
        with Workspace(str(self.path)) as workspace:
            repo, tip = workspace.repo, Snapshot(workspace.repo.head)
            return is_approved(repo, CI, diff(repo, Snapshot(repo.commit("main")), tip)[CI], tip)


@pytest.fixture
def project(repo):
    repo.commit({CI: "".join(f"step{n}: run\n" for n in range(40)), "notes.md": "notes\n"})
    repo.commit({INTENT: {"domain": "shop", "protect": {"paths": ["ci/**"]}}})
    return Project(repo.path)


@pytest.fixture
def diverged(project):
    """`work` has three approved commits, of which one rewrites another. Main has moved on."""
    project.do("switch -qc work")
    for line, text in ((1, "draft"), (1, "final"), (10, "more")):
        project.edit(line, text).accept().commit()
    return project.do("switch -q main").edit(30).commit()


def test_an_approval_covers_neither_the_next_change_nor_another_path(project):
    assert project.edit(1).accept().may_commit()
    assert not project.edit(9).may_commit()
    project.edit(9, "step9: run").commit()
    assert Agent(project).before("Write", file_path=CI, content="x").decision == "ask"
    for change in ("rm -q ci/test.yml", "mv ci/test.yml ci/other.yml"):
        assert not project.do("reset -q --hard", change).may_commit()
    assert not project.do("reset -q --hard").edit(1, "again").may_commit()


@pytest.mark.parametrize("folder", ["ci", "ci/"])
def test_a_folder_stands_for_its_changed_files(project, folder):
    assert project.do("mv ci/test.yml ci/other.yml").accept(folder).may_commit()
    assert not project.write({"ci/later.yml": "a: 1\n"}).may_commit()


def test_an_approved_file_is_not_approved_for_deletion_nor_a_deletion_for_ever(project):
    project.write({"ci/new.yml": "a: 1\n"}).accept("ci/new.yml").commit()
    assert not project.write({"ci/new.yml": None}).may_commit()
    assert project.accept("ci/new.yml").may_commit()
    project.commit().commit({"ci/new.yml": "b: 2\n"}).commit({"notes.md": ""})
    assert not project.write({"ci/new.yml": None}).may_commit()


@pytest.mark.parametrize(
    "commands",
    [
        ["merge --squash work"],
        ["merge --no-commit work"],
        ["cherry-pick -n work"],
        ["cherry-pick -n work~2 work~1"],
        ["switch -q work", "merge --no-commit main"],
        ["switch -q work", "rebase main", "reset --soft main"],
        ["switch -q work", "reset HEAD~3", "stash", "switch -qc other main", "stash pop"],
    ],
    ids=" & ".join,
)
def test_an_approval_follows_its_content_and_carries_nothing_else(diverged, commands):
    assert diverged.do(*commands).may_commit()
    assert not diverged.edit(20, "smuggled").may_commit()


def test_a_rebased_branch_is_approved_until_it_changes_again(diverged):
    diverged.do("switch -q work", "rebase main")
    assert diverged.branch_is_approved()
    assert not diverged.edit(20).commit().branch_is_approved()
    assert diverged.accept(base="main").branch_is_approved()
    assert not diverged.edit(25).may_commit()


def test_a_conflict_settled_by_hand_is_new_content(diverged):
    diverged.edit(1, "main's").commit().do("merge work", f"checkout --ours {CI}")
    assert not diverged.edit(1, "both").may_commit()


def test_a_backport_of_landed_work_is_free_and_one_of_unapproved_work_is_not(project):
    project.do("branch release", "switch -qc side").edit(5).commit({"notes.md": "side\n"})
    project.do("switch -q main").edit(1).commit({"notes.md": "main\n"}).edit(20).commit()
    project.do("switch -q release").edit(30).commit({"notes.md": "release\n"})
    assert project.do("cherry-pick main~").write({"notes.md": "both\n"}).may_commit()
    project.do("cherry-pick --abort", "cherry-pick side")
    assert not project.write({"notes.md": "both\n"}).may_commit()


@pytest.mark.parametrize("branch", ["main", "work"])
def test_taking_an_edit_back_out_is_free(project, branch):
    project.do(f"checkout -qB {branch}").edit(1).commit().edit(20).commit().commit({"a.md": ""})
    for command in (f"checkout HEAD~2 {CI}", f"checkout HEAD~3 {CI}", "revert -n HEAD~2"):
        assert project.do("reset -q --hard", command).may_commit()
    project.do("reset -q --hard").commit({"ci/new.yml": "a: 1\n"})
    assert project.write({"ci/new.yml": None}).may_commit()


def test_undoing_what_has_landed_is_a_change(project):
    project.edit(1).commit().do("switch -qc work", f"checkout HEAD~ {CI}")
    assert not project.may_commit()
    assert not project.do("switch -q main", "update-ref refs/remotes/origin/main HEAD").may_commit()


def test_an_agent_may_take_back_what_it_was_allowed_to_write(project):
    agent, original = Agent(project), project.read(CI)
    assert agent.write(CI, "mine: 1\n", approved=True).decision == "ask"
    assert agent.write(CI, original) == SILENCE


@pytest.mark.parametrize("has_hook", [True, False])
def test_an_approval_in_advance_covers_one_commit_on_its_branch(project, has_hook):
    project.do("switch -qc work").accept().edit(1)
    assert not project.do("switch -qc other").may_commit()
    project.do("switch -q work")
    assert not has_hook or project.may_commit()
    assert not project.commit().edit(9).may_commit()
    assert project.do("reset -q --hard", "switch -q main", "merge --squash work").may_commit()


@pytest.mark.parametrize("is_used", [False, True])
def test_an_approval_of_format_1_covers_the_change_that_it_was_given_for(project, is_used):
    name = sha256(f"main\0{CI}".encode()).hexdigest()[:32]
    file = f".git/repotector/approvals/{name}"
    project.write({file: json.dumps({"version": 1, "branch": "main", "path": CI, "why": "x"})})
    project.edit(1)
    if not is_used:
        assert project.may_commit()
    later = {**os.environ, "GIT_COMMITTER_DATE": f"{int(time.time()) + 60} +0000"}
    project._execute(["git", "commit", "-qam", "approved"], 0, env=later)
    assert not project.edit(9).may_commit()
    assert project.do("reset -q --hard", "reset --soft HEAD~").may_commit()
