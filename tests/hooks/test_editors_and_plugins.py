"""VS Code's agent, OpenCode's plugin, and the clients that run Claude Code's two files."""

import json
import re
import subprocess

import pytest

from repotector.guard.event import Edit, Event
from repotector.hooks.tools import read_tool
from repotector.install.clients import CLIENTS
from tests.support.hooks import events
from tests.support.needs import need

STEP = {"filePath": "a.py", "oldString": "x", "newString": "y"}
REPLACED = [Edit("a.py", [("x", "y", False)])]
INSERTED = [Edit("a.py", [("", "y", False)])]
PATCH = "*** Begin Patch\n*** Delete File: a.py\n*** End Patch\n"


@pytest.mark.parametrize(
    ("client", "tool", "arguments", "read"),
    [
        (
            "vscode",
            "create_file",
            {"filePath": "a.py", "content": "y"},
            [Edit("a.py", content="y")],
        ),
        ("vscode", "replace_string_in_file", STEP, REPLACED),
        ("vscode", "multi_replace_string_in_file", {"replacements": [STEP]}, REPLACED),
        ("vscode", "insert_edit_into_file", {"filePath": "a.py", "code": "y"}, INSERTED),
        ("vscode", "edit_notebook_file", {"filePath": "a.py", "newCode": ["y"]}, INSERTED),
        ("vscode", "apply_patch", {"input": PATCH}, [Edit("a.py", deletes=True)]),
        ("vscode", "run_in_terminal", {"command": "ls"}, "ls"),
        ("vscode", "create_and_run_task", {"task": {"command": "rm", "args": ["a"]}}, "rm a"),
        ("opencode", "edit", STEP, REPLACED),
        ("opencode", "apply_patch", {"patchText": PATCH}, [Edit("a.py", deletes=True)]),
    ],
)
def test_each_tool_is_hooked_and_read(client, tool, arguments, read):
    assert re.fullmatch(CLIENTS[client].changing_tools, tool)
    event = read_tool(Event("", ""), tool, arguments)
    assert (event.command or event.edits) == read


def test_a_session_of_vs_codes_agent(shop):
    def send(name, **fields):
        payload = {"timestamp": "2027-01-01T00:00:00Z", "session_id": "one", **fields}
        stdin = json.dumps({**payload, "hook_event_name": name})
        said = shop.run("hook", "copilot", "anyEvent", stdin=stdin).stdout
        return json.loads(said)["hookSpecificOutput"] if said else {}

    shop.write({"b.py": "B = 'by a person'\n"})
    assert "visit: " in send("SessionStart", source="new")["additionalContext"]
    reset = {"tool_name": "run_in_terminal", "tool_input": {"command": "git reset --hard"}}
    assert send("PreToolUse", **reset)["permissionDecision"] == "deny"
    assert "visit" in send("PreToolUse", tool_name="mcp_repotector_claim")["updatedInput"]
    edit = {"filePath": str(shop.path / "a.py"), "oldString": "def f", "newString": "def g"}
    assert send("PreToolUse", tool_name="replace_string_in_file", tool_input=edit) == {}
    shop.write({"a.py": "def g():\n    return 1\n"})
    held = send("Stop", stop_hook_active=False)
    assert (held["hookEventName"], held["decision"]) == ("Stop", "block")
    assert "user.py:1" in held["reason"]
    assert [each["who"] for each in events(shop, "enter")] == ["vscode"]


def test_one_event_through_both_of_claude_codes_files_counts_once(shop):
    def twice(name, **fields):
        payload = {"hook_event_name": name, "session_id": "one", "timestamp": "now", **fields}
        return [shop.run("hook", "claude", stdin=json.dumps(payload)).stdout for _ in range(2)]

    shop.run("init", "--client", "claude")
    shop.write({"b.py": "B = 2\n"})
    assert ["visit: " in said for said in twice("SessionStart")] == [True, False]
    answers = twice("PreToolUse", tool_name="Bash", tool_input={"command": "git reset --hard"})
    assert all('"permissionDecision": "deny"' in said for said in answers)


# Plays OpenCode's part in what a headless run cannot show: it stays after the agent is idle.
_HOST = """
import { writeFileSync } from "node:fs";
import { Repotector } from "./plugin.mjs";
const prompts = [];
const client = { session: { promptAsync: async (it) => prompts.push(it.body.parts[0].text) } };
const hooks = await Repotector({ client, directory: process.cwd() });
const emit = (type, properties) => hooks.event({ event: { type, properties } });
const write = async (sessionID, filePath) => {
  await hooks["chat.message"]({ sessionID }, { message: { agent: "build" }, parts: [] });
  const args = { filePath, content: "from b import NOTHING\\n" };
  await hooks["tool.execute.before"]({ tool: "write", sessionID }, { args });
  writeFileSync(filePath, args.content);
};
await write("top", "own.py");
await emit("session.created", { info: { id: "sub", parentID: "top" } });
await write("sub", "delegated.py");
const task = { output: "", metadata: { sessionId: "sub" } };
await hooks["tool.execute.after"]({ tool: "task", sessionID: "top" }, task);
await emit("session.idle", { sessionID: "top" });
await hooks.dispose();
console.log(JSON.stringify([task.output, prompts]));
"""


def test_opencodes_plugin_reports_the_end_of_a_turn_and_is_harmless_without_an_install(
    shop, tmp_path
):
    def run(**options):
        host = [need("node"), tmp_path / "host.mjs"]
        return json.loads(subprocess.check_output(host, cwd=shop.path, **options))

    (tmp_path / "plugin.mjs").write_text(CLIENTS["opencode"].hook_settings().snippet)
    (tmp_path / "host.mjs").write_text(_HOST)
    to_parent, (prompt,) = run()
    assert "delegated.py:1" in to_parent and "own.py:1" in prompt
    assert {each["who"] for each in events(shop, "depart")} == {
        "opencode",
        "opencode subagent build",
    }
    assert run(env={"PATH": str(tmp_path / "nothing")}) == ["", []]
