"""The hooks in the home folder, for clients that miss a repository's from a subfolder."""

import json

import pytest

from tests.support.needs import posix_only
from tests.support.repos import Repo
from tests.support.wiring import tree

ALL = ("init", "--user", "--client", "gemini,cursor,vscode")


@pytest.fixture
def nowhere(tmp_path):
    """A folder in no repository."""
    return Repo(tmp_path)


@pytest.mark.parametrize(
    "theirs",
    [
        {},
        {
            ".gemini/settings.json": '{\r\n  // mine\r\n  "hooks": { }\r\n}',
            ".cursor/hooks.json": "",
        },
    ],
)
def test_installing_twice_and_removing_gives_the_home_folder_back(nowhere, private_home, theirs):
    before = tree(Repo(private_home).write(theirs).path)
    assert len(nowhere.json(*ALL, "--dry-run")["changes"]) == 3
    assert tree(private_home) == before
    assert len(nowhere.json(*ALL)["changes"]) == 3
    assert nowhere.json(*ALL)["changes"] == []
    assert "mcpServers" not in (private_home / ".gemini/settings.json").read_text()
    nowhere.run("uninstall", "--user")
    assert tree(private_home) == before


@posix_only
def test_a_link_into_dotfiles_stays_and_a_broken_file_is_left_alone(nowhere, private_home):
    Repo(private_home).write({"dots/g.json": {"theme": "x"}, ".cursor/hooks.json": "{"})
    (private_home / ".gemini").mkdir()
    (private_home / ".gemini/settings.json").symlink_to("../dots/g.json")
    before = tree(private_home)
    assert "not valid JSON" in nowhere.run("init", "--user", status=1).stdout
    assert "repotector hook gemini" in (private_home / "dots/g.json").read_text()
    nowhere.run("uninstall", "--user")
    assert tree(private_home) == before


def test_a_client_that_needs_none_is_refused(nowhere):
    assert "needs no hooks" in nowhere.run("init", "--user", "--client", "codex", status=2).stderr
    assert "name one with --client" in nowhere.run("init", "--user", status=2).stderr


@pytest.mark.parametrize("route", ["cursor-user", "copilot-user"])
def test_they_answer_only_where_the_repositorys_own_hooks_do_not_run(repo, route):
    def answer(folder):
        payload = {"hook_event_name": "PreToolUse", "session_id": "one", "tool_name": "Write"}
        payload["tool_input"] = {"path": str(repo.path / "LICENSE"), "content": ""}
        if route == "cursor-user":
            payload |= {"cursor_version": "3.1", "workspace_roots": [str(repo.path / folder)]}
        said = repo.run("hook", route, cwd=folder, stdin=json.dumps(payload)).stdout
        return said.strip().removeprefix("{}")

    repo.commit({"LICENSE": "MIT\n", "pkg/a.py": ""})
    git_before = tree(repo.path / ".git")
    assert answer("pkg") == ""
    assert tree(repo.path / ".git") == git_before
    repo.run("init", "--client", "cursor", "vscode")
    assert "LICENSE is protected" in answer("pkg")
    assert answer(".") == ""
