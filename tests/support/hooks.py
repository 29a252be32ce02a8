"""Agents as their clients present them to `repotector hook`, in each client's own payloads."""

import json
import re
import subprocess
from typing import NamedTuple

from tests.support.needs import need

CLIENTS = ("claude", "codex", "gemini", "copilot", "cursor")

_EVENTS = {
    "claude": "SessionStart PreToolUse PostToolUse Stop SessionEnd",
    "codex": "SessionStart PreToolUse PostToolUse Stop SessionEnd",
    "gemini": "SessionStart BeforeTool AfterTool AfterAgent SessionEnd",
    "copilot": "sessionStart preToolUse postToolUse agentStop sessionEnd",
    "cursor": "sessionStart preToolUse postToolUse stop sessionEnd",
}
_SHELLS = {"gemini": "run_shell_command", "copilot": "bash", "cursor": "Shell"}
_OURS = {"gemini": "mcp_repotector_", "copilot": "repotector-", "cursor": "MCP:"}


class Heard(NamedTuple):
    """What the client makes of a reply. It reads only the fields that it really honours."""

    decision: str = ""
    text: str = ""
    arguments: dict | None = None

    def __add__(self, other):
        return Heard(self.decision or other.decision, self.text + other.text)


SILENCE = Heard()


def understood(client, reply, is_before_tool):
    nested = reply.get("hookSpecificOutput", {})
    if client == "cursor":
        held = reply.get("followup_message", "")
        context = "" if is_before_tool else reply.get("additional_context", "")
        text = reply.get("agent_message", "") + held + context
        return Heard(
            "deny" if held else reply.get("permission", ""), text, reply.get("updated_input")
        )
    if "decision" in reply:
        return Heard(reply["decision"].replace("block", "deny"), reply["reason"])
    if client == "gemini":
        context = "" if is_before_tool else nested.get("additionalContext", "")
        return Heard("", context, nested.get("tool_input"))
    fields, changed = (reply, "modifiedArgs") if client == "copilot" else (nested, "updatedInput")
    text = fields.get("permissionDecisionReason", "") + fields.get("additionalContext", "")
    return Heard(fields.get("permissionDecision", ""), text, fields.get(changed))


class Agent:
    def __init__(self, repo, client="claude", session="one", env=None, **fields):
        self.repo, self.client, self.session = repo, client, session
        self.env, self.fields = env, fields
        self.events = dict(
            zip(("start", "before", "after", "stop", "end"), _EVENTS[client].split(), strict=True)
        )

    def send(self, event, **fields):
        name, arguments = self.events.get(event, event), [self.client]
        payload = {"cwd": str(self.repo.path), **self.fields, **fields}
        if self.client == "copilot":
            renamed = {"tool_name": "toolName", "tool_input": "toolArgs"}
            payload = {renamed.get(key, key): value for key, value in payload.items()}
            payload["sessionId"] = self.session
            arguments.append(name)
        elif self.client == "cursor":
            payload |= {"conversation_id": self.session, "cursor_version": "3.1", "cwd": ""}
            payload |= {"hook_event_name": name, "workspace_roots": [str(self.repo.path)]}
        else:
            payload |= {"session_id": self.session, "hook_event_name": name}
        said = self.repo.run("hook", *arguments, stdin=json.dumps(payload), env=self.env).stdout
        assert said or self.client != "cursor"
        return understood(self.client, json.loads(said or "{}"), event == "before")

    def start(self, event="start", **fields):
        self.briefing = self.send(event, **fields).text
        self.visit = re.search(r"(?m)^visit: (\w+)$", self.briefing)[1]
        return self

    def before(self, tool, **arguments):
        return self.send("before", tool_name=tool, tool_input=arguments)

    def use(self, tool, arguments, action, *, approved=False):
        """The whole call: nothing is done if it is refused."""
        heard = self.before(tool, **arguments)
        if heard.decision and not (approved and heard.decision == "ask"):
            return heard
        action()
        return heard + self.send("after", tool_name=tool, tool_input=arguments)

    def write(self, path, text, **options):
        file = str(self.repo.path / path)
        added = "".join(f"+{line}\n" for line in text.splitlines())
        patch = f"*** Begin Patch\n*** Add File: {path}\n{added}*** End Patch\n"
        call = {
            "codex": ("apply_patch", {"command": patch}),
            "gemini": ("write_file", {"file_path": path, "content": text}),
            "copilot": ("create", {"path": file, "file_text": text}),
        }.get(self.client, ("Write", {"file_path": file, "content": text}))
        return self.use(*call, lambda: self.repo.write({path: text.encode()}), **options)

    def propose(self, command):
        return self.before(_SHELLS.get(self.client, "Bash"), command=command)

    def shell(self, command):
        def run():
            shell = [need("sh"), "-c", command]
            subprocess.run(shell, cwd=self.repo.path, check=True, capture_output=True)

        return self.use(_SHELLS.get(self.client, "Bash"), {"command": command}, run)

    def stamped(self, tool, **arguments):
        return self.before(
            _OURS.get(self.client, "mcp__repotector__") + tool, **arguments
        ).arguments

    def stop(self, **fields):
        return self.send("stop", **fields)


def events(repo, kind):
    logged = repo.json("register", "--limit", "500")["events"]
    return [event for event in logged if event["event"] == kind]
