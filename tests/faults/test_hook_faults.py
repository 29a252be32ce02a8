"""Whatever has happened to a repository, a hook answers, and protected paths stay protected."""

import json
import os
import random
import shutil
import subprocess

import pytest

from tests.decisions.records import DECISIONS, gotcha
from tests.hooks import conftest
from tests.support.hooks import SILENCE, Agent
from tests.support.needs import bound_by_permissions, posix_only
from tests.support.repos import Repo

shop, no_deadline = conftest.shop, conftest.no_deadline


def assert_guarded(agent):
    assert "is protected" in agent.write("LICENSE", "").text
    assert "canon rule" in agent.write("new.py", "print(1)\n").text
    assert agent.propose("git commit -n").decision == "ask"


def hook(repo, before, event, **fields):
    """The reply of a hook that is started through the words `before`."""
    payload = {"session_id": "one", "cwd": str(repo.path), "hook_event_name": event, **fields}
    command = [*before, "repotector", "hook", "claude"]
    done = subprocess.run(
        command, cwd=repo.path, input=json.dumps(payload), capture_output=True, text=True
    )
    assert (done.returncode, done.stderr) == (0, "")
    return json.loads(done.stdout or "{}").get("hookSpecificOutput", {})


def write(repo, before, path):
    edit = {"file_path": str(repo.path / path), "content": ""}
    return hook(repo, before, "PreToolUse", tool_name="Write", tool_input=edit)


@pytest.mark.parametrize("damage", ["cut", "garbled"])
def test_damaged_caches_change_no_answer(shop, damage):
    agent = Agent(shop.commit({f"{DECISIONS}/g.md": gotcha(["pkg/**"])})).start()
    agent.write("b.py", "B = 2\n")
    agent.propose("make")
    chance = random.Random(1)
    for folder in ("cache", "hooks"):
        for file in (shop.path / ".git/repotector" / folder).rglob("*"):
            if file.is_file():
                data = file.read_bytes()
                file.chmod(0o644)
                file.write_bytes(
                    data[: len(data) // 2] if damage == "cut" else chance.randbytes(99)
                )
    assert_guarded(agent)
    assert agent.write("pkg/c.py", "").decision == "deny"
    assert agent.write("a.py", "") == SILENCE
    assert "user.py:1" in agent.stop().text


@posix_only
@pytest.mark.parametrize("trouble", ["read-only", "full"])
def test_a_git_folder_that_takes_no_writes_unprotects_nothing_and_blocks_nothing(shop, trouble):
    agent = Agent(shop.commit({f"{DECISIONS}/g.md": gotcha(["pkg/**"])})).start()
    before = ["sh", "-c", 'ulimit -f 0; exec "$@"', "sh"]
    if trouble == "read-only":
        before = bound_by_permissions()
        subprocess.run(["chmod", "-R", "a-w", shop.path / ".git"], check=True)
    assert write(shop, before, "LICENSE")["permissionDecision"] == "ask"
    for path in ("b.py", "pkg/c.py"):
        told = write(shop, before, path)
        assert "permissionDecision" not in told
        assert "could not check everything" in told["additionalContext"]
    for event in ("SessionStart", "Stop", "SessionEnd"):
        hook(shop, before, event)
    subprocess.run(["chmod", "-R", "u+w", shop.path / ".git"], check=True)
    assert agent.write("b.py", "B = 2\n") == SILENCE
    shop.run("register", "--verify")


@posix_only
def test_a_hook_whose_folder_was_deleted_goes_by_the_payload(shop):
    before = ["sh", "-c", 'mkdir gone; cd gone; rmdir ../gone; exec "$@"', "sh"]
    assert write(shop, before, "LICENSE")["permissionDecision"] == "ask"
    edit = {"file_path": str(shop.path / "LICENSE"), "content": ""}
    told = hook(shop, before, "PreToolUse", cwd="", tool_name="Write", tool_input=edit)
    assert told["permissionDecision"] == "ask"


def test_a_visit_goes_on_in_a_moved_repository(shop, tmp_path):
    agent = Agent(shop).start()
    agent.write("a.py", "")
    agent.repo = Repo(shutil.move(shop.path, tmp_path / "moved"))
    assert_guarded(agent)
    assert agent.propose("git stash") == SILENCE
    assert "user.py:1" in agent.stop().text


def test_an_agent_outlives_the_worktree_that_it_worked_in(shop):
    agent = Agent(shop.add_worktree(shop.path.parent / "side", "side")).start()
    agent.write("b.py", "B = 2\n")
    agent.propose("make")
    shop.git("worktree", "remove", "--force", "../side")
    agent.repo = shop
    assert Agent(shop, "codex").write("b.py", "B = 3\n") == SILENCE
    assert_guarded(agent)
    assert agent.stop() + agent.send("end") == SILENCE
    assert [each["who"] for each in shop.json("register")["open"]] == ["codex"]


def test_an_agent_can_finish_a_rebase(shop):
    shop.git("switch", "-qc", "topic")
    shop.commit({"b.py": "B = 2\n", "pkg/c.py": "C = 2\n"}).git("switch", "-q", "main")
    shop.commit({"b.py": "B = 3\n", "LICENSE": "BSD\n"}).git("switch", "-q", "topic")
    agent = Agent(shop).start()
    agent.shell("git rebase main || git status")
    assert agent.stop() == SILENCE
    assert_guarded(agent)
    assert agent.write("b.py", "B = 5\n") == SILENCE
    assert agent.shell("git add -A && git -c core.editor=true rebase --continue") == SILENCE
    assert agent.stop() == SILENCE


@posix_only
def test_a_strangers_modules_and_links_are_neither_run_nor_read(shop, tmp_path):
    trap = f"open({str(tmp_path / 'ran')!r}, 'w')\n"
    modules = ("json.py", "shlex.py", "regex.py", "repotector/__init__.py", "sitecustomize.py")
    (tmp_path / "outside.py").write_text("X = 1\n")
    os.symlink(tmp_path / "outside.py", shop.path / "link.py")
    os.symlink("loop", shop.path / "loop")
    agent = Agent(shop.commit(dict.fromkeys(modules, trap))).start()
    assert_guarded(agent)
    for path in ("link.py", "loop/x.py"):
        assert agent.before("Edit", file_path=path, old_string="X", new_string="Y") == SILENCE
    assert agent.shell("cat link.py") + agent.stop() + agent.send("end") == SILENCE
    assert not (tmp_path / "ran").exists()
