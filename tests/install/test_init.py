import json
import re
import shutil
import subprocess
import sys
import tomllib

import jsonschema
import pytest

from repotector.install.clients import CLIENTS
from repotector.install.first_intent import first_intent, line_budget
from repotector.intent.published_schema import complete
from repotector.intent.validation import validate
from tests.support.repos import code_lines
from tests.support.wiring import BROKEN_INSTALLS, EVERY_CLIENT, WITH_COMMANDS, path_with, tree

NODE_BLOCK = (
    "<!-- REPOTECTOR:BEGIN REPOTECTOR/2 — managed block, do not edit inside markers -->\n"
    "old words\n<!-- REPOTECTOR:END -->\n"
)


def intent_of(repo):
    return json.loads(repo.read(".repotector/intent.json"))


def test_init_writes_a_valid_intent_and_says_what_to_do_next(repo):
    repo.commit({"README.md": "# Shop\n", "big.py": code_lines(420)})
    said = repo.run("init").stdout
    intent = intent_of(repo)
    jsonschema.validate(intent, json.loads(repo.read(".repotector/intent.schema.json")))
    assert intent["standards"] == {"maxFileLines": 700}
    assert intent["structure"] == {"requiredPaths": ["README.md"]}
    assert intent["protect"] == {"paths": [".github/workflows/**", "/LICENSE"]}
    assert "created AGENTS.md" in said
    assert "`repotector hooks`" in said
    assert json.loads(repo.read(".mcp.json")) == {
        "mcpServers": {"repotector": {"command": "repotector", "args": ["mcp"]}}
    }
    written = json.loads(repo.read(".repotector/atlas.json"))["fingerprint"]
    assert written == repo.json("refresh")["fingerprint"]


@pytest.mark.parametrize(
    ("sizes", "budget"), [([], 300), ([40] * 99 + [9000], 300), ([350], 600), ([5000], 1000)]
)
def test_the_budget_follows_the_sizes(sizes, budget):
    assert line_budget(sizes) == budget


def test_a_licence_is_protected_under_the_name_that_it_has():
    files = {"LICENSE", "LICENSE.txt", "COPYING", "license.py"}
    intent = json.loads(first_intent("shop", [], [], files.__contains__))
    assert intent["protect"]["paths"][1:] == ["/LICENSE", "/LICENSE.txt", "/COPYING"]


@pytest.mark.parametrize("has_commits", [False, True])
def test_day_one_is_green_with_uncommitted_work(repo, has_commits):
    if has_commits:
        repo.commit({"LICENSE": "old\n"})
    repo.write({"LICENSE": "MIT\n", ".github/workflows/ci.yml": "on: push\n"})
    repo.write({"huge.py": code_lines(2000), "broken.py": "def (\n"})
    repo.run("init")
    repo.run("gates")
    repo.git("add", "-A")
    repo.run("gates", "--staged")


def test_a_dry_run_shows_what_init_then_does(repo):
    before = tree(repo.commit({".mcp.json": '{"mcpServers": {"db": {"key": "hush"}}}'}).path)
    said = repo.run("init", "--dry-run", *EVERY_CLIENT).stdout
    assert "would update .mcp.json" in said
    assert '+       "command": "repotector",' in said
    assert "hush" not in said
    assert len(said) < 8000
    planned = repo.json("init", "--dry-run")["changes"]
    assert tree(repo.path) == before
    assert repo.json("init")["changes"] == planned


@pytest.mark.parametrize(
    ("in_repository", "in_home", "clients"),
    [
        ([], [], ["claude"]),
        (["GEMINI.md", ".cursor/rules/own.mdc"], [], ["gemini", "cursor"]),
        ([".github/copilot-instructions.md"], [".codex"], ["codex", "copilot"]),
        (["opencode.json"], [".vscode"], ["vscode", "opencode"]),
    ],
)
def test_clients_are_chosen_by_their_signs(repo, private_home, in_repository, in_home, clients):
    repo.commit(dict.fromkeys(in_repository, "ours\n"))
    for folder in in_home:
        (private_home / folder).mkdir()
    assert repo.json("init")["clients"] == clients
    present = {
        each.hooks.path for each in CLIENTS.values() if (repo.path / each.hooks.path).exists()
    }
    assert present == {CLIENTS[name].hooks.path for name in clients}
    assert repo.json("init")["changes"] == []


def test_a_choice_of_client_is_remembered(repo):
    repo.commit({"CLAUDE.md": "mine\n"}).run("init", "--client", "Codex")
    assert repo.json("init")["changes"] == []
    assert repo.read("CLAUDE.md") == "mine\n"
    assert tomllib.loads(repo.read(".codex/config.toml"))["mcp_servers"]["repotector"] == {
        "command": "repotector",
        "args": ["mcp"],
        "env_vars": ["REPOTECTOR_REGISTER_URL"],
    }


def test_nothing_to_commit_is_tied_to_this_machine(repo):
    repo.run("init", *EVERY_CLIENT)
    repo.commit()
    for path in repo.git("ls-files").splitlines():
        assert not re.search(f"{repo.path}|{sys.prefix}|npx|uvx|pipx", repo.read(path)), path


@pytest.mark.parametrize(
    ("client", "event", "hooked", "left_alone"),
    [
        ("claude", "PreToolUse", "Edit Write Bash mcp__repotector__claim", "Read Grep TodoWrite"),
        ("claude", "PostToolUse", "Edit Bash", "Read BashOutput mcp__repotector__claim"),
        ("codex", "PreToolUse", "apply_patch Bash mcp__repotector__claim", "mcp__db__query"),
        ("gemini", "BeforeTool", "replace write_file mcp_repotector_claim", "read_file glob"),
        ("copilot", "preToolUse", "create edit bash repotector-claim", "view read_bash"),
    ],
)
def test_ordinary_reads_are_not_hooked(client, event, hooked, left_alone):
    [entry] = json.loads(CLIENTS[client].hook_settings().add(""))["hooks"][event]
    tools = f"{hooked} {left_alone}".split()
    assert [tool for tool in tools if re.search(entry["matcher"], tool)] == hooked.split()


def test_refresh_adds_no_entry_that_was_not_there(repo):
    repo.run("init")
    approved = {"enabledMcpjsonServers": ["repotector"]}
    assert repo.write({".claude/settings.local.json": approved}).json("refresh")["changes"] == []


def test_a_local_client_leaves_the_teams_set_up_alone(repo):
    repo.run("init")
    repo.commit().run("init", "--local", "--client", "cursor")
    repo.write({".repotector/decisions/one.md": "# One\n"})
    assert repo.git("status", "--porcelain") == "?? .repotector/decisions/"
    repo.run("uninstall", status=1)
    assert repo.git("status", "--porcelain") == "?? .repotector/decisions/"
    assert not (repo.path / ".cursor").exists()


def test_the_read_hook_comes_and_goes_with_its_record(repo):
    repo.run("init")
    plain = repo.read(".claude/settings.json")
    record = "---\nscope: a.py\nenforce: block\non_read: true\n---\n## Pattern\nRead with care.\n"
    repo.write({".repotector/decisions/care.md": record}).run("refresh")
    [entry] = json.loads(repo.read(".claude/settings.json"))["hooks"]["PreToolUse"]
    assert re.search(entry["matcher"], "Read")
    repo.write({".repotector/decisions/care.md": None}).run("refresh")
    assert repo.read(".claude/settings.json") == plain


@pytest.mark.parametrize("install", BROKEN_INSTALLS)
def test_agent_hooks_are_harmless_without_a_working_install(tmp_path, install):
    path = path_with(tmp_path / "bin", BROKEN_INSTALLS[install])
    for client in map(CLIENTS.get, WITH_COMMANDS):
        text = client.hook_settings().add("")
        commands = set(re.findall(r'"(?:command|bash)": "(repotector .*)"', text))
        assert commands
        for command in commands:
            done = subprocess.run(["sh", "-c", command], env={"PATH": path}, capture_output=True)
            assert (done.returncode, done.stdout) == (0, b"{}\n" * (client.name == "cursor"))
            assert done.stderr == b"" or install == "killed"


@pytest.mark.parametrize(
    ("path", "content", "cause"),
    [
        (".mcp.json", b'{"mcpServers": {', "not valid JSON"),
        (".mcp.json", b'{\n  // ours\n  "mcpServers": {}\n}', "a comment"),
        (".mcp.json", b'{"mcpServers": []}', '"mcpServers" is not an object'),
        (".claude/settings.json", b'{"hooks": {"Stop": {}}}', '"hooks.Stop" is not an array'),
        (".codex/config.toml", b"model = \n", "not valid TOML"),
        (".codex/config.toml", b"mcp_servers = {db = {}}\n", "no table can follow"),
        ("AGENTS.md", "# Ours\n".encode("utf-16"), "saved as UTF-16"),
        ("AGENTS.md", b"<!-- REPOTECTOR:BEGIN -->\nmy words\n", "markers do not pair up"),
    ],
)
def test_a_file_that_cannot_be_edited_safely_is_kept(repo, path, content, cause):
    said = repo.commit({path: content}).run("init", *EVERY_CLIENT).stdout
    assert (repo.path / path).read_bytes() == content
    warning = said[said.index(f"warning: left {path}") : said.index("Next:")]
    assert cause in warning
    assert "repotector" in warning.partition("Add this yourself:")[2]


def test_links_get_one_block_and_never_lead_outside(repo, tmp_path):
    (tmp_path / "outside").mkdir()
    repo.write({"AGENTS.md": "# Rules\n", "GEMINI.md": "@AGENTS.md\n"})
    (repo.path / "CLAUDE.md").symlink_to("AGENTS.md")
    (repo.path / ".claude").symlink_to(tmp_path / "outside")
    (repo.path / ".mcp.json").symlink_to(tmp_path / "outside/servers.json")
    skipped = {skip["path"] for skip in repo.json("init")["skipped"]}
    assert skipped >= {".mcp.json", ".claude/settings.json"}
    assert tree(tmp_path / "outside") == {}
    assert (repo.path / "CLAUDE.md").is_symlink()
    assert repo.read("AGENTS.md").count("REPOTECTOR:BEGIN") == 1
    assert repo.read("GEMINI.md") == "@AGENTS.md\n"


def test_the_node_tools_wiring_is_taken_over(repo):
    npx = {"command": "npx", "args": ["-y", "repotector@1.5.0", "mcp"], "env": {"A": "b"}}
    repo.commit(
        {
            "CLAUDE.md": f"before\n\n{NODE_BLOCK}after\n",
            ".mcp.json": {"mcpServers": {"repotector": npx}},
            ".repotector/intent.json": '{"domain": "shop"}',
        }
    ).run("init")
    assert re.fullmatch(r"(?s)before\n\n<!--.*-->\nafter\n", repo.read("CLAUDE.md"))
    assert "old words" not in repo.read("CLAUDE.md")
    server = json.loads(repo.read(".mcp.json"))["mcpServers"]["repotector"]
    assert server == {"command": "repotector", "args": ["mcp"], "env": {"A": "b"}}
    assert repo.read(".repotector/intent.json") == '{"domain": "shop"}'


def test_refresh_restamps_only_the_blocks_that_are_there(repo):
    repo.run("init")
    stamped = repo.read("AGENTS.md")
    repo.write({"AGENTS.md": None, "GEMINI.md": NODE_BLOCK, "CLAUDE.md": "mine\n"})
    assert repo.json("refresh")["changes"] == [{"path": "GEMINI.md", "action": "update"}]
    assert repo.read("GEMINI.md") == stamped


@pytest.mark.parametrize("tracked", [{}, {"AGENTS.md": "a\n", "CLAUDE.md": "b\n", ".mcp.json": {}}])
def test_a_local_set_up_leaves_nothing_to_commit(repo, tracked):
    before = tree(repo.commit({"app.py": "", **tracked}).path)
    repo.run("init", "--local", *EVERY_CLIENT)
    assert "repotector hook claude" in repo.read(".claude/settings.local.json")
    for command in ("init", "hooks", "refresh", "gates"):
        repo.run(command)
    assert repo.git("status", "--porcelain") == ""
    repo.run("uninstall")
    assert tree(repo.path) == before
    assert "repotector" not in repo.read(".git/info/exclude")


def test_queries_and_an_abandoned_visit_leave_git_status_clean(repo):
    repo.commit({"a.py": "import b\n", "b.py": ""}).run("init")
    repo.commit()
    repo.run("handshake", "--who", "tester")
    for command in "refresh gates graph city-map blast-radius journal register doctor".split():
        repo.run(command)
    assert repo.git("status", "--porcelain") == ""


def test_a_scope_is_a_folder_as_seen_from_where_one_stands(repo):
    repo.commit({"apps/[web]/package.json": {}, "other/huge.py": code_lines(900)})
    repo.run("init", "--scope", ".", cwd="apps/[web]")
    assert intent_of(repo)["standards"]["maxFileLines"] == 300
    assert intent_of(repo)["structure"]["requiredPaths"] == ["apps/[web]/package.json"]
    repo.commit().write({"apps/[web]/new.py": code_lines(400), "other/new.py": code_lines(400)})
    assert [f["path"] for f in repo.json("gates", status=1)["regressions"]] == ["apps/[web]/new.py"]


@pytest.mark.parametrize(
    ("files", "arguments", "cause"),
    [
        ({}, ["--client", "cluade"], 'did you mean "claude"'),
        ({}, ["--scope", "nowhere"], "nowhere is not a folder"),
        ({}, ["--scope", ".."], "outside this repository"),
        ({".repotector": "a file"}, [], "not a folder"),
        ({".repotector/intent.json": "{"}, [], "not valid JSON"),
        ({".repotector/baseline.json": "<<<<<<<"}, [], "cannot be read"),
        ({".repotector/intent.json": {"domain": "x"}, "a/b": ""}, ["--scope", "a"], '"scope"'),
    ],
)
def test_bad_input_is_refused_before_anything_is_written(repo, files, arguments, cause):
    before = tree(repo.write(files).path)
    assert cause in repo.run("init", *arguments, status=2).stderr
    assert tree(repo.path) == before


def test_init_warns_when_the_command_is_not_on_the_path(repo, tmp_path):
    command, environment = shutil.which("repotector"), {"PATH": path_with(tmp_path / "bin", None)}
    assert "not on the PATH" in repo._execute([command, "init"], 0, env=environment).stdout


@pytest.mark.parametrize("scope", [None, [], ["apps/[web]", "é"]])
def test_an_intent_of_ours_needs_no_validation(scope):
    draft = '{"domain": ""}' if scope is None else first_intent("shop", scope, [5], bool)
    assert complete(draft.encode()) == validate(draft.encode())


def test_a_first_init_imports_no_slow_library(repo):
    repo.commit({"app.py": "import os\n"})
    said = repo.run("init", *EVERY_CLIENT, env={"PYTHONPROFILEIMPORTTIME": "1"}).stderr
    assert "repotector.install.plan" in said
    assert re.findall(r"(?m)\| +(pydantic|tomlkit|yaml|difflib)$", said) == []
