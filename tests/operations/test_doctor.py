import json
import os
import shutil

import pytest

from tests.support.hooks import Agent
from tests.support.wiring import clone, path_with


@pytest.fixture
def shop(repo):
    repo.run("init", "--client", "claude", "gemini")
    repo.commit().run("hooks")
    return repo


def checks(repo, status):
    found = {check["id"]: check for check in repo.json("doctor", status=status)["checks"]}
    assert all(check["fix"] for check in found.values() if check["status"] == "red")
    return found


def coloured(found, colour):
    return {name for name, check in found.items() if check["status"] == colour}


def test_what_is_not_proven_is_amber_until_it_is(shop):
    assert coloured(checks(shop, 0), "amber") == {"ci", "claude", "gemini"}
    step = "jobs:\n  a:\n    steps:\n      - run: repotector gates --base main\n"
    shop.commit({".github/workflows/ci.yml": step, ".git/repotector/hooks/claude.fired": ""})
    os.utime(shop.path / ".git/repotector/hooks/claude.fired", (1_750_000_000, 1_750_000_000))
    found = checks(shop, 0)
    assert coloured(found, "amber") == {"gemini"}
    assert "last fired 2025-06-1" in found["claude"]["detail"]


def test_each_broken_protection_is_red_and_its_fix_mends_it(shop):
    hook = shop.path / ".git/hooks/pre-commit"
    hook.chmod(0o644) if os.name == "posix" else hook.unlink()
    shop.write({".mcp.json": {}, "AGENTS.md": "mine\n", ".gemini/settings.json": None})
    shop.write({".repotector/baseline.json": None})
    found = checks(shop, 1)
    assert coloured(found, "red") == {"git-hooks", "claude", "gemini", "doorways", "gates"}
    for name in coloured(found, "red"):
        shop.run(*found[name]["fix"].split("`")[1].split()[1:])
    checks(shop, 0)


def test_protections_that_something_else_has_switched_off_are_red(shop):
    shop.git("config", "core.hooksPath", "elsewhere")
    shop.write({".claude/settings.local.json": {"disableAllHooks": True}})
    shop.write({".git/repotector/lock/lock.json": ""})
    assert coloured(checks(shop, 1), "red") == {"git-hooks", "claude", "lock"}


def test_the_command_on_the_path_is_really_started(shop, tmp_path):
    environment = {"PATH": path_with(tmp_path / "bin", "exit 1")}
    said = shop._execute([shutil.which("repotector"), "doctor"], 1, env=environment).stdout
    assert [line.split()[1] for line in said.splitlines() if "  red " in line] == ["command", "mcp"]


def test_a_repository_that_was_never_set_up_is_told_to_run_init(repo):
    assert checks(repo, 1)["intent"]["fix"] == "run `repotector init`"


def test_hooks_that_failed_open_in_the_past_day_are_amber(shop):
    shop.write(
        {".git/repotector/hooks/failures.log": "2020-01-01T00:00:00Z claude failed open: x\n"}
    )
    shop.run("hook", "claude", stdin="not JSON")
    found = checks(shop, 0)["hook-failures"]
    assert found["status"] == "amber" and found["detail"].startswith("1 call unchecked")


def test_a_client_is_green_once_it_had_an_action_checked_and_is_guarded_in_subfolders(shop):
    Agent(shop).start()
    Agent(shop, session="").propose("ls")
    Agent(shop, "gemini").propose("ls")
    found = checks(shop, 0)
    assert "checked no edit or command yet" in found["claude"]["detail"]
    assert found["gemini"]["fix"] == "run `repotector init --user --client gemini`"
    Agent(shop).propose("ls")
    shop.run("init", "--user", "--client", "gemini")
    assert coloured(checks(shop, 0), "amber") == {"ci"}


def test_a_fresh_clone_gets_claude_codes_hooks_for_subfolders_with_its_git_hooks(shop):
    teammate = clone(shop)
    assert "subfolder is not guarded" in checks(teammate, None)["claude"]["detail"]
    teammate.run("hooks")
    assert "repotector hook claude" in teammate.read(".claude/settings.local.json")
    assert teammate.git("status", "--porcelain") == ""


def test_wiring_from_before_the_hook_at_a_turns_start_is_amber(shop):
    settings = json.loads(shop.read(".claude/settings.json"))
    del settings["hooks"]["UserPromptSubmit"]
    found = checks(shop.write({".claude/settings.json": settings}), 0)["claude"]
    assert (found["status"], found["fix"]) == ("amber", "run `repotector init --client claude`")
