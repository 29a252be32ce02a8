import json
import tomllib

import pytest

from tests.support.wiring import EVERY_CLIENT, clone, tree

THEIR_HOOK = {"matcher": "Edit", "hooks": [{"type": "command", "command": "./format"}]}
THEIRS = {
    "AGENTS.md": b"\xef\xbb\xbf# Rules\r\n\r\ncaf\xe9, and no last line end",
    "CLAUDE.md": b"",
    "GEMINI.md": "It says `<!-- REPOTECTOR:END -->` here.\n\n\n",
    ".mcp.json": b'\xef\xbb\xbf{\r\n\t"mcpServers": {\r\n\t\t"db": {"command": "db"}\r\n\t}\r\n}',
    ".claude/settings.json": {"permissions": {"allow": []}, "hooks": {"PreToolUse": [THEIR_HOOK]}},
    ".codex/config.toml": b'# mine\r\n[mcp_servers.db]\r\ncommand = "db" # why',
    ".gemini/settings.json": '{\n  // mine\n  "theme": "dark", /* really */\n}\n',
    ".cursor/mcp.json": "{ }\n",
    ".cursor/hooks.json": '{"version":1,"hooks":{"stop":[{"command":"./done"}]}}',
}


def test_init_twice_then_uninstall_gives_the_bytes_back(repo):
    (repo.path / ".github").mkdir()
    before, git_before = tree(repo.write(THEIRS).path), tree(repo.path / ".git")
    assert repo.json("init", *EVERY_CLIENT)["skipped"] == []
    wired = tree(repo.path)
    repo.run("init", *EVERY_CLIENT)
    assert tree(repo.path) == wired
    theirs, ours = json.loads(repo.read(".claude/settings.json"))["hooks"]["PreToolUse"]
    assert theirs == THEIR_HOOK
    assert ours["hooks"][0]["command"].startswith("repotector hook claude")
    assert set(tomllib.loads(repo.read(".codex/config.toml"))["mcp_servers"]) == {
        "db",
        "repotector",
    }
    assert "would update .mcp.json" in repo.run("uninstall", "--dry-run").stdout
    assert tree(repo.path) == wired
    repo.run("hooks")
    repo.run("uninstall")
    assert tree(repo.path) == before
    assert tree(repo.path / ".git") == git_before
    assert "nothing to remove" in repo.run("uninstall").stdout


def test_a_fresh_clone_gets_the_bytes_back_too(repo):
    before = tree(repo.commit(THEIRS).path)
    repo.run("init", *EVERY_CLIENT)
    teammate = clone(repo.commit())
    (personal,) = teammate.json("init", *EVERY_CLIENT)["changes"]
    assert personal["path"] == ".claude/settings.local.json"
    assert teammate.git("status", "--porcelain") == ""
    teammate.run("uninstall")
    assert tree(teammate.path) == before


def test_edits_around_our_parts_survive(repo):
    repo.commit({"AGENTS.md": "# Rules\n"}).run("init", *EVERY_CLIENT)
    settings = json.loads(repo.read(".claude/settings.json"))
    settings["hooks"]["Stop"][0]["hooks"].append({"type": "command", "command": "./done"})
    settings["hooks"]["PreToolUse"].append(THEIR_HOOK)
    settings["permissions"]["allow"].append("Read")
    toml = repo.read(".codex/config.toml")
    repo.write(
        {
            "AGENTS.md": "Top\n" + repo.read("AGENTS.md") + "Bottom\n",
            ".claude/settings.json": settings,
            ".codex/config.toml": toml.replace(
                "# repotector: end", "[tui]\na = 1\n# repotector: end"
            ),
        }
    )
    assert repo.json("init")["changes"] == []
    repo.run("uninstall")
    assert repo.read("AGENTS.md") == "Top\n# Rules\nBottom\n"
    assert repo.read(".codex/config.toml") == "[tui]\na = 1\n"
    assert json.loads(repo.read(".claude/settings.json")) == {
        "permissions": {"allow": ["Read"]},
        "hooks": {
            "PreToolUse": [THEIR_HOOK],
            "Stop": [{"hooks": [{"type": "command", "command": "./done"}]}],
        },
    }


@pytest.mark.parametrize("command", ["uv", "repotector"])
def test_a_server_entry_that_the_user_wrote_stays(repo, command):
    theirs = {"mcpServers": {"repotector": {"command": command, "args": ["-C", "web", "mcp"]}}}
    before = tree(repo.commit({".mcp.json": theirs}).path)
    repo.run("init")
    assert json.loads(repo.read(".mcp.json")) == theirs
    repo.run("uninstall")
    assert tree(repo.path) == before


def test_what_people_and_agents_wrote_is_kept_and_listed(repo):
    repo.commit().run("init")
    edited = repo.read(".repotector/intent.json").replace(": 300", ": 400")
    repo.write({".repotector/intent.json": edited, ".repotector/decisions/one.md": "# One\n"})
    repo.write({"JOURNAL.md": "my diary\n"}).run("handshake", "--who", "tester")
    repo.run("depart", "--summary", "moved the cart")
    kept = repo.json("uninstall")["kept"]
    assert {".repotector/intent.json", ".repotector/decisions"} <= set(kept)
    assert any(path.startswith(".git/repotector/") for path in kept)
    assert repo.read(".repotector/intent.json") == edited
    assert repo.read("JOURNAL.md") == "my diary\n"
    assert "moved the cart" in repo.run("journal").stdout


def test_a_file_that_has_since_been_broken_is_named_and_left(repo):
    repo.run("init")
    broken = repo.read(".mcp.json") + "}"
    said = repo.write({".mcp.json": broken}).run("uninstall", status=1).stdout
    assert "left .mcp.json as it is" in said
    assert repo.read(".mcp.json") == broken
