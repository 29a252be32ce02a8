"""An import that worked and no longer does fails, whatever the cause. A sound change passes."""

import pytest

from repotector.gates.baseline import Baseline
from repotector.gates.gate import Policy, gate_names
from repotector.gates.judge import judge
from repotector.git.snapshot import Snapshot
from repotector.workspace.workspace import Workspace
from tests.support.import_changes import CHANGES, GO, PYTHON, edited, moved
from tests.support.verdicts import blocked, blocked_everywhere


def broken_by_last_commit(repo):
    """Judged in this process, since the table is long."""
    parent, head = map(Snapshot, repo.git("rev-parse", "HEAD~", "HEAD").split())
    others = set(gate_names()) - {"broken-imports"}
    with Workspace(str(repo.path)) as workspace:
        store, policy = workspace.atlases, Policy(workspace.intent, Baseline())
        found = judge(store, store.atlas(head), [parent], policy, without=others)
    return sorted(finding.path for finding in found.regressions)


@pytest.mark.parametrize("name", CHANGES)
def test_a_change_blocks_exactly_the_imports_that_it_breaks(repo, name):
    before, change, broken = CHANGES[name]
    assert broken_by_last_commit(repo.commit(before).commit(change)) == broken


def test_a_renamed_package_fails_on_disk_staged_and_in_review(repo):
    repo.commit(PYTHON | GO).guard()
    repo.write(moved(PYTHON, "shop/", "store/") | edited(GO, "go.mod", "shop", "store"))
    paths = [path for _, path in blocked_everywhere(repo)]
    assert paths == ["main.go", "store/cart.py", "tools/read.py"]


def test_a_trial_merge_fails_when_one_side_renames_what_the_other_imports(repo):
    repo.commit(GO).guard().git("checkout", "-qb", "rename")
    repo.commit({path: text.replace("shop", "store") for path, text in GO.items()})
    repo.git("checkout", "-q", "main")
    repo.commit({"tool/main.go": GO["main.go"]})
    [merge] = repo.json("merge-check", "rename", status=1)["merges"]
    assert [each["path"] for each in merge["regressions"]] == ["tool/main.go"]


def test_a_merge_is_not_blamed_for_what_one_side_broke_alone(repo):
    repo.commit(PYTHON).guard().git("checkout", "-qb", "rename")
    repo.commit(moved(PYTHON, "shop/", "store/")).git("checkout", "-q", "main")
    repo.commit({"notes.md": ""}).git("merge", "--no-commit", "rename")
    assert blocked(repo, "--staged") == []
