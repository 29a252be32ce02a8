"""No spelling of a path gets an edit past a check."""

import json
import os
import sys

import pytest

from repotector.base import paths
from repotector.guard.decide import decide
from repotector.guard.event import EDIT, Edit, Event
from tests.support.hooks import Agent
from tests.support.needs import posix_only


@pytest.mark.parametrize(
    "given", ["/c/shop/a", "/cygdrive/c/shop/a", "/c:/shop/a", "\\\\?\\c:\\shop/a", "c:/shop/a"]
)
def test_each_way_to_write_a_drive_is_known(given):
    assert paths.with_drive(given) == "c:/shop/a"


def test_a_path_without_a_drive_stays():
    for given in ("/code/a", "c/a", "\\\\server\\share"):
        assert paths.with_drive(given) == given


@pytest.fixture
def case_blind_disk(monkeypatch):
    """Where the disk does mind letter case, `lexists` is made not to."""

    def exists(file):
        folder = "/"
        for name in filter(None, file.split("/")):
            listed = os.listdir(folder) if os.path.isdir(folder) else []
            if not (same := [each for each in listed if each.lower() == name.lower()]):
                return False
            folder = os.path.join(folder, same[0])
        return True

    if not os.path.exists(__file__.swapcase()):
        monkeypatch.setattr(os.path, "lexists", exists)


def test_letter_case_hides_no_protected_path_and_no_claim(shop, case_blind_disk):
    def answer(file):
        event = Event(EDIT, "PreToolUse")
        event.client, event.folder, event.edits = "claude", str(shop.path), [Edit(file, content="")]
        return decide(event)

    Agent(shop.commit({"ci/old.yml": ""}), "codex").write("pkg/c.py", "C = 2\n")
    assert "LICENSE is protected" in answer(str(shop.path / "LICENSE").swapcase()).reason
    assert "ci/New.yml is protected" in answer("CI/New.yml").reason
    assert answer(".Repotector/Baseline.JSON").decision == "ask"
    assert "has changed pkg/c.py" in answer("PKG/C.py").context


@posix_only
def test_a_folder_reached_through_a_link_is_the_same_worktree(shop, tmp_path):
    (tmp_path / "var").symlink_to(tmp_path)
    agent = Agent(shop, cwd=str(tmp_path / "var/shop"))
    assert agent.before("Write", file_path=f"{tmp_path}/var/shop/LICENSE", content="").decision
    assert agent.propose(f"rm {tmp_path}/var/shop/.repotector/baseline.json").decision


def test_odd_but_usable_fields_are_still_checked(shop):
    agent = Agent(shop, "codex")
    for given in (
        {"file_path": "./" * 3000 + "LICENSE", "content": ""},
        {"file_path": "ci/\ud800.yml", "content": ""},
        {"file_path": 7, "path": "LICENSE", "content": ""},
        {"file_path": "b.py", "content": None, "old_string": "1", "new_string": "print(1)"},
    ):
        assert agent.before("Edit", **given).decision == "deny", json.dumps(given)[-80:]
    assert agent.before("shell", command=["bash", "-lc", "git commit -n"]).decision == "deny"


@pytest.mark.skipif(sys.platform != "win32", reason="needs Windows")
def test_windows_knows_a_file_by_any_of_its_names(shop):
    drive, rest = os.path.splitdrive(shop.path.as_posix())
    in_git_bash = f"/{drive[0].lower()}{rest}"
    agent = Agent(shop, cwd=f"/{drive}{rest}")
    for file in (f"{in_git_bash}/LICENSE", "pkg\\..\\license", f"\\\\?\\{shop.path}\\LICENSE"):
        assert agent.before("Write", file_path=file, content="").decision == "ask", file
    assert agent.propose(f"cd {in_git_bash}/pkg && rm ../.repotector/baseline.json").decision
    assert Agent(shop, "codex").propose("cd .\\pkg\\; del ..\\.repotector\\baseline.json").decision
