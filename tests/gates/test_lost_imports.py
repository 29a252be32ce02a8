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


def test_plain_gates_look_back_at_committed_settings_until_the_imports_follow(repo):
    def aliases(name):
        return {"tsconfig.json": {"compilerOptions": {"paths": {f"{name}/*": ["./web/*"]}}}}

    web = {"web/a.ts": "import 'app/b';\n", "web/b.ts": ""}
    repo.commit(GO | web | aliases("app")).guard()
    repo.commit(edited(GO, "go.mod", "shop", "store") | aliases("site")).commit({"a.md": ""})
    assert [path for _, path in blocked(repo)] == ["main.go", "web/a.ts"]
    repo.write(edited(GO, "main.go", "shop", "store") | {"web/a.ts": "import 'site/b';\n"})
    assert blocked(repo) == blocked(repo.commit()) == []


FIND = '[project]\nname = "shop"\n[tool.setuptools.packages.find]\nwhere = ["{}"]\n'
PYTEST = '[tool.pytest.ini_options]\npythonpath = ["{}"]\n'
PROJECT = '[project]\nname = "shop"\n'


@pytest.mark.parametrize(
    ("name", "before", "after", "is_broken"),
    [
        ("pyproject.toml", FIND, FIND, True),
        ("pyproject.toml", PYTEST, PYTEST, True),
        ("setup.cfg", *["[options.packages.find]\nwhere = {}\n"] * 2, True),
        ("pyproject.toml", FIND, PROJECT, False),
        ("pyproject.toml", PROJECT + PYTEST, PROJECT + PYTEST, False),
    ],
)
def test_a_python_root_that_leaves_its_packages_behind_fails(repo, name, before, after, is_broken):
    code = {"src/shop/__init__.py": "", "tests/test_shop.py": "import shop\n"}
    repo.commit(code | {name: before.format("src")}).commit({name: after.format("python")})
    assert broken_by_last_commit(repo) == ["tests/test_shop.py"] * is_broken
