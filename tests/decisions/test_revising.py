"""A person takes back a review, or rewrites a record."""

import pytest

from repotector.base.errors import RepotectorError
from repotector.operations.decisions.lint import lint_records
from repotector.operations.decisions.review import file_version, rewrite
from repotector.workspace.workspace import Workspace

MINE = ".repotector/decisions/mine.md"


def record(fields="", rule="Count in cents."):
    return f"---\n{fields}\ntype: Metatron Decision\n---\n## Rule\n{rule}\n"


def save(repo, text):
    with Workspace(str(repo.path)) as workspace:
        rewrite(workspace, "mine", text, file_version((repo.path / MINE).read_bytes()))
        return [problem.message for problem in lint_records(workspace).problems]


def test_demote_undoes_a_promotion_or_a_rejection(repo):
    new = record("supersedes: [mine]", "Count in mills.")
    repo.commit({MINE: record(), ".repotector/candidate/new.md": new, ".gitignore": "DECISIONS.md"})
    for action in ("promote", "reject"):
        repo.run("decisions", action, "new")
        assert repo.json("decisions", "demote", "new")["records"][0]["status"] == "candidate"
        assert repo.git("status", "--porcelain") == ""
    assert repo.json("decisions", "show", "mine")["status"] == "confirmed"
    repo.run("decisions", "retire", "mine")
    assert "mine is retired" in repo.run("decisions", "demote", "mine", status=2).stderr


@pytest.mark.parametrize(
    ("fields", "reason"),
    [
        ("scope: [gone.py]", "gone.py is missing"),
        ("scope: ['gone/*.py']", "no file matches"),
        ("supersedes: [nothing]", "no other record"),
        ("depends_on: [mine]", "no other record"),
        ("supersedes: [later]", "in a circle"),
    ],
)
def test_an_edit_that_lint_would_fail_is_not_saved(repo, fields, reason):
    is_circle = "later" in fields
    later = record("supersedes: [mine]" if is_circle else "", "Use httpx.")
    repo.commit({MINE: record(), ".repotector/decisions/later.md": later})
    with pytest.raises(RepotectorError, match=reason):
        save(repo, record(fields))
    assert repo.read(MINE) == record()


def test_an_edit_need_not_mend_what_was_wrong_before(repo):
    repo.commit({MINE: record("scope: [gone.py]"), "here.py": ""})
    assert save(repo, record("scope: [gone.py, here.py]")) == ["gone.py is missing"]
    assert save(repo, record("scope: [here.py]")) == []
