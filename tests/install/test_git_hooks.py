import sys
from pathlib import Path

import pytest
import yaml

from repotector.install.hook_scripts import GATE
from repotector.install.lefthook import Lefthook
from tests.support.needs import need, posix_only
from tests.support.repos import code_lines
from tests.support.wiring import (
    BROKEN_INSTALLS,
    assert_gated,
    clone,
    path_with,
    script,
    tree,
    try_commit,
)

MANIFEST = Path(__file__).parents[2] / ".pre-commit-hooks.yaml"
# Each of the user's hooks passes unless there is a file called `veto`.
THEIR_CHECK = "test ! -e veto"
BY_OWN_PATH = f"""#!{sys.executable}
import os, sys
folder, name = os.path.split(sys.argv[0])
os.execv(f"{{folder}}/{{name}}.d/check", ["check"])
"""


@pytest.fixture
def shop(repo):
    return repo.guard()


def run(repo, *command):
    return repo._execute([need(command[0]), *command[1:]], 0)


def assert_both_run(repo):
    assert_gated(repo)
    repo.write({"veto": ""})
    assert try_commit(repo, oversize=False).returncode == 1
    repo.write({"veto": None})


def test_commits_and_merges_are_gated_in_every_worktree(shop):
    linked = shop.add_worktree("../linked", "side")
    linked.run("hooks")
    assert linked.json("hooks")["changes"] == []
    assert_gated(linked)
    assert try_commit(shop, oversize=True).returncode == 1
    lines = code_lines(200)
    shop.commit({"both.py": lines})
    linked.git("merge", "-q", "main", "-m", "merge")
    linked.commit({"both.py": lines + code_lines(90, "late")})
    shop.commit({"both.py": code_lines(90, "early") + lines})
    assert "[line-budget]" in shop._execute(["git", "merge", "side", "-m", "merge"], 1).stderr


@pytest.mark.parametrize(
    "theirs",
    [
        '#!/usr/bin/env bash\nset -eu\nexec "$(dirname "$0")/$(basename "$0").d/check"\n',
        f"{THEIR_CHECK}\nexit $?",
        pytest.param(BY_OWN_PATH, marks=posix_only),
        "link",
    ],
    ids=["exec", "no shebang", "python", "link"],
)
def test_an_existing_hook_still_runs_and_still_blocks(shop, theirs):
    hooks = shop.path / ".git/hooks"
    script(hooks / "pre-commit.d/check", f"#!/bin/sh\n{THEIR_CHECK}\n")
    if theirs == "link":
        script(shop.path / "tools/dispatch", BY_OWN_PATH)
        (hooks / "pre-commit").symlink_to("../../tools/dispatch")
    else:
        script(hooks / "pre-commit", theirs)
    before = tree(hooks)
    shop.run("hooks")
    assert shop.json("hooks")["changes"] == []
    assert_both_run(shop)
    shop.run("uninstall")
    assert tree(hooks) == before
    assert list(hooks.parent.glob("hooks.*")) == []


@posix_only
def test_a_hook_that_was_switched_off_stays_off(shop):
    shop.write({".git/hooks/pre-commit": "#!/bin/sh\nexit 1\n"}).run("hooks")
    assert_gated(shop)


def test_a_hooks_path_in_the_repository_is_used(shop):
    script(shop.path / ".githooks/pre-commit", f"#!/bin/sh\n{THEIR_CHECK}\n")
    shop.commit().git("config", "core.hooksPath", ".githooks")
    shop.run("hooks")
    assert_both_run(shop)


def test_a_hooks_folder_that_all_repositories_share_is_left_alone(shop, private_home):
    shop.git("config", "--global", "core.hooksPath", str(private_home / "hooks"))
    assert "repotector gates --staged" in shop.run("hooks", status=1).stdout
    assert not (private_home / "hooks").exists()


@pytest.mark.parametrize("ours_first", [False, True])
@pytest.mark.parametrize("manager", ["pre-commit", "lefthook", "husky"])
def test_a_hook_manager_runs_both(shop, manager, ours_first):
    theirs = {"id": "veto", "name": "veto", "entry": THEIR_CHECK, "language": "system"}
    files, start = {
        "pre-commit": (
            {
                ".pre-commit-config.yaml": {
                    "repos": [{"repo": "local", "hooks": [theirs | {"pass_filenames": False}]}]
                }
            },
            ["install"],
        ),
        "lefthook": (
            {"lefthook.yml": f"pre-commit:\n  commands:\n    veto:\n      run: {THEIR_CHECK}\n"},
            ["install"],
        ),
        "husky": ({".husky/pre-commit": f"{THEIR_CHECK}\n"}, []),
    }[manager]
    shop.commit(files)
    if ours_first:
        shop.run("hooks")
    run(shop, manager, *start)
    if not ours_first:
        shop.run("hooks")
    assert_both_run(shop.commit())
    shop.run("uninstall")
    assert shop.git("diff", "HEAD~2", "--", *files) == ""
    assert [
        name
        for name, held in tree(shop.path / ".git/hooks").items()
        if "gates --staged" in str(held)
    ] == []
    assert try_commit(shop, oversize=True).returncode == 0


def test_the_framework_runs_our_manifest(shop):
    run(shop, "pre-commit", "validate-manifest", str(MANIFEST))
    [hook] = yaml.safe_load(MANIFEST.read_text())
    assert hook["entry"] == GATE
    # As a system hook, so that the test downloads nothing.
    settings = {"repos": [{"repo": "local", "hooks": [hook | {"language": "system"}]}]}
    run(shop.commit({".pre-commit-config.yaml": settings}), "pre-commit", "install")
    shop.run("hooks")
    assert not (shop.path / ".git/hooks/pre-commit.legacy").exists()
    assert_gated(shop)


@pytest.mark.parametrize("install", BROKEN_INSTALLS)
def test_a_committed_hook_warns_in_one_line_without_a_working_install(
    shop, tmp_path, monkeypatch, install
):
    shop.git("config", "core.hooksPath", ".githooks")
    shop.run("hooks")
    teammate = clone(shop.commit())
    teammate.git("config", "core.hooksPath", ".githooks")
    monkeypatch.setenv("PATH", path_with(tmp_path / "bin", BROKEN_INSTALLS[install]))
    done = try_commit(teammate, oversize=True)
    assert done.returncode == 0
    assert done.stderr.splitlines()[-1].startswith("repotector could not check this commit")
    assert done.stderr.count("\n") == 1 or install == "killed"


@pytest.mark.parametrize(
    "text",
    [
        "",
        "# only a comment",
        "pre-commit:\n",
        "\ufeffpre-commit: # ours\r\n    jobs:\r\n    - run: lint\r\n",
        "colors: false\npre-push:\n  commands:\n    test:\n      run: |\n        make",
        "pre-commit:\n  parallel: true\n  commands:\n    # first\n    a: {run: b}\n",
    ],
)
def test_lefthook_settings_keep_their_bytes(text):
    part = Lefthook("lefthook.yml")
    added = part.add(text)
    for event in ("pre-commit", "pre-merge-commit"):
        assert yaml.safe_load(added)[event]["commands"]["repotector"] == {"run": GATE}
    assert part.add(added) == added
    assert part.remove(added, {}) == text


def test_a_command_added_under_our_lefthook_keys_keeps_them():
    part = Lefthook("lefthook.yml")
    edited = part.add("") + "    lint:\n      run: lint\n"
    left = yaml.safe_load(part.remove(edited, {}))
    assert left == {"pre-merge-commit": {"commands": {"lint": {"run": "lint"}}}}


@pytest.mark.parametrize(
    "text", ["pre-commit: {commands: {}}\n", "- a\n", "a: [\n", "pre-commit:\n\r x: |\n  y"]
)
def test_lefthook_settings_with_no_safe_place_are_refused(text):
    with pytest.raises(ValueError, match=r"YAML|lay|laid"):
        Lefthook("lefthook.yml").add(text)
