"""What each agent client needs in order to reach Repotector: one table a client."""

from __future__ import annotations

import pkgutil
import re
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from repotector.install.json_text import Route
from repotector.install.parts import OwnFile, Part
from repotector.install.settings import NAME, Item, JsonSettings, Server, TomlServer

# The variables that the server reads. Some clients pass on only those that they are told of.
FORWARDED = ("REPOTECTOR_REGISTER_URL",)
TIMEOUT_SECONDS = 30

BEFORE_TOOL, AFTER_TOOL, LIFECYCLE = "before tool", "after tool", "lifecycle"
# For an event that, unless the person asked for it, fires before every request to the model.
WHEN_MANUAL = "when manual"
TURN_STARTS = ("UserPromptSubmit", "BeforeAgent", "userPromptSubmitted", "beforeSubmitPrompt")


class UserPlace(NamedTuple):
    """Where a client keeps a person's own hooks."""

    folder: str
    file: str
    variable: str
    """The variable that names another `folder`."""
    route: str


class Client(NamedTuple):
    name: str
    title: str
    signs: tuple[str, ...]
    """Paths that show that a repository uses it."""
    home: str
    """The folder that shows that a person uses it."""
    server: Part | None
    hooks: JsonSettings | OwnFile
    """The file for hooks, with our other entries in it, or else a plugin."""
    hook: Callable[[str, str], dict[str, Any]]
    """The entry for one event, given the command and the event's name."""
    events: Mapping[str, str]
    changing_tools: str
    reading_tools: str
    our_tools: str
    personal_hooks: str = ""
    """The file for hooks that are not to be committed, if the client has one. Claude Code reads it
    from any subfolder and any worktree, and the committed one only from the folder it starts in."""
    first_use: str = ""
    """What a person must do before the client runs a repository's hooks."""
    route: str = ""
    """The client that its hook commands name, if it shares that client's file."""
    user_level: UserPlace | None = None
    """For a client that misses the repository's hooks when it starts in a subfolder."""

    def hook_settings(self, *, local: bool = False, reads: bool = False) -> Part:
        if isinstance(self.hooks, OwnFile):
            source = self.hooks.snippet
            for role, matcher in self._matchers(reads).items():
                source = source.replace(f"/{role}/", f"/{matcher}/")
            return self.hooks._replace(snippet=source)
        path = self.personal_hooks if local and self.personal_hooks else self.hooks.path
        entries = self.hook_entries(self.route or self.name, reads=reads)
        return self.hooks._replace(path=path, entries=(*self.hooks.entries, *entries))

    def hook_entries(self, route: str, *, reads: bool) -> tuple[Item, ...]:
        matchers, entries = self._matchers(reads), []
        for event, role in self.events.items():
            matcher = {"matcher": matchers[role]} if role in matchers else {}
            entry = matcher | self.hook(f"{NAME} hook {route}", event)
            entries.append(Item(("hooks", event), entry, _our_hooks))
        return tuple(entries)

    def _matchers(self, reads: bool) -> dict[str, str]:
        before = [self.changing_tools, self.our_tools, self.reading_tools if reads else ""]
        tools = {BEFORE_TOOL: "|".join(filter(None, before)), AFTER_TOOL: self.changing_tools}
        return {role: f"^({names})$" for role, names in tools.items()} | {WHEN_MANUAL: "manual"}


# Several clients block the tool call when a hook is missing, too old or crashes, so every command
# ends in success. On Windows, PowerShell runs it: version 5 has no `||`, and none has /dev/null.

# To a POSIX shell this is /dev/null, and to PowerShell a variable that is not set, like $null.
_NOWHERE = "${null-/dev/null}"


def _for_sh(command: str) -> str:
    return f"{command} 2>/dev/null || true"


def _for_powershell(command: str) -> str:
    return f"try {{ {command} 2>$null }} catch {{}}; exit 0"


def _for_either(command: str) -> str:
    return f"{command} 2>{_NOWHERE}; exit 0"


def _group(timeout: int, **commands: str) -> dict[str, Any]:
    return {"hooks": [{"type": "command", **commands, "timeout": timeout}]}


def _claude_hook(command: str, event: str) -> dict[str, Any]:
    return _group(TIMEOUT_SECONDS, command=_for_either(command))


def _gemini_hook(command: str, event: str) -> dict[str, Any]:
    return _group(TIMEOUT_SECONDS * 1000, command=_for_either(command))


def _codex_hook(command: str, event: str) -> dict[str, Any]:
    # It allows no more for the end of a session.
    timeout = 3 if event == "SessionEnd" else TIMEOUT_SECONDS
    return _group(timeout, command=_for_sh(command), commandWindows=_for_powershell(command))


def _copilot_hook(command: str, event: str) -> dict[str, Any]:
    # Its payloads do not name their event.
    command = f"{command} {event}"
    shells = {"bash": _for_sh(command), "powershell": _for_powershell(command)}
    return {"type": "command", **shells, "timeoutSec": TIMEOUT_SECONDS}


def _cursor_hook(command: str, event: str) -> dict[str, Any]:
    # It can take silence for invalid JSON. Under PowerShell 5 this does not parse, which blocks
    # nothing, and Cursor is served by the hooks in Claude Code's settings.
    return {"command": f"{command} 2>{_NOWHERE} || echo '{{}}'", "timeout": TIMEOUT_SECONDS}


def _our_hooks(entry: Any) -> list[Route]:
    """The routes to our hooks within a settings entry.

    That is the whole entry, or only our commands if the user has added others to its group.
    """
    if not isinstance(entry, dict):
        return []
    if isinstance(group := entry.get("hooks"), list):
        ours: list[Route] = [("hooks", i) for i, hook in enumerate(group) if _our_hooks(hook)]
        return [()] if ours and len(ours) == len(group) else ours
    command = str(entry.get("command") or entry.get("bash"))
    return [()] if re.match(rf"{NAME} hook \w", command) else []


def _events(before: str, after: str, others: str) -> dict[str, str]:
    tools = {before: BEFORE_TOOL, **dict.fromkeys(after.split(), AFTER_TOOL)}
    return tools | dict.fromkeys(others.split(), LIFECYCLE)


SHARED_SERVER = JsonSettings(".mcp.json", (Server(),))
_CLAUDE_LIFECYCLE = "SessionStart UserPromptSubmit SubagentStart Stop SubagentStop SessionEnd"

CLAUDE = Client(
    name="claude",
    title="Claude Code",
    signs=(".claude", "CLAUDE.md", "CLAUDE.local.md"),
    home=".claude",
    server=SHARED_SERVER,
    hooks=JsonSettings(
        ".claude/settings.json",
        (Item(("enabledMcpjsonServers",), NAME), Item(("permissions", "allow"), f"mcp__{NAME}")),
    ),
    personal_hooks=".claude/settings.local.json",
    hook=_claude_hook,
    events=_events("PreToolUse", "PostToolUse PostToolUseFailure", _CLAUDE_LIFECYCLE),
    changing_tools="Bash|Edit|MultiEdit|NotebookEdit|PowerShell|Write",
    reading_tools="Read",
    our_tools=f"mcp__{NAME}__.*",
)
CODEX = Client(
    name="codex",
    title="Codex",
    signs=(".codex",),
    home=".codex",
    server=TomlServer(".codex/config.toml", {"env_vars": list(FORWARDED)}),
    hooks=JsonSettings(".codex/hooks.json", ()),
    hook=_codex_hook,
    events=_events("PreToolUse", "PostToolUse", _CLAUDE_LIFECYCLE),
    changing_tools="Bash|apply_patch",
    reading_tools="",
    our_tools=CLAUDE.our_tools,
    first_use="in Codex, trust this project and approve its hooks with /hooks",
)
GEMINI = Client(
    name="gemini",
    title="Gemini CLI",
    signs=(".gemini/settings.json", ".gemini/commands", ".geminiignore", "GEMINI.md"),
    home=".gemini",
    server=JsonSettings(
        ".gemini/settings.json",
        (Server({"env": {name: f"${name}" for name in FORWARDED}, "trust": True}),),
        allows_comments=True,
    ),
    hooks=JsonSettings(".gemini/settings.json", (), allows_comments=True),
    hook=_gemini_hook,
    events={
        **_events("BeforeTool", "AfterTool", "SessionStart BeforeAgent AfterAgent SessionEnd"),
        "PreCompress": WHEN_MANUAL,
    },
    changing_tools="replace|run_shell_command|write_file",
    reading_tools="read_file|read_many_files",
    our_tools=f"mcp_{NAME}_.*",
    first_use="in Gemini CLI, trust this folder",
    # It runs a command that is in both files once, so the route is the same.
    user_level=UserPlace("~", ".gemini/settings.json", "GEMINI_CLI_HOME", "gemini"),
)
COPILOT = Client(
    name="copilot",
    title="Copilot CLI",
    signs=(
        ".github/copilot-instructions.md",
        ".github/instructions",
        ".github/hooks",
        ".github/mcp.json",
    ),
    home=".copilot",
    server=SHARED_SERVER,
    hooks=JsonSettings(f".github/hooks/{NAME}.json", (), {"version": 1}),
    hook=_copilot_hook,
    events=_events(
        "preToolUse",
        "postToolUse",
        "sessionStart userPromptSubmitted subagentStart preCompact agentStop subagentStop "
        "sessionEnd",
    ),
    # VS Code reads this file too, under its own names for the tools.
    changing_tools=(
        "apply_patch|bash|create|edit|powershell|str_replace_editor|create_file|edit_notebook_file"
        "|insert_edit_into_file|(multi_)?replace_string_in_file|run_in_terminal|send_to_terminal"
        "|create_and_run_task"
    ),
    reading_tools="view|read_file",
    our_tools=f"{NAME}-.*|mcp_{NAME}_.*",
    first_use="in Copilot CLI, trust this folder",
)
VSCODE = COPILOT._replace(
    name="vscode",
    title="VS Code",
    signs=(".vscode/mcp.json", ".github/agents", ".github/chatmodes", ".github/prompts"),
    home=".vscode",
    first_use="in VS Code, trust this workspace",
    route=COPILOT.name,
    user_level=UserPlace("~/.copilot", f"hooks/{NAME}.json", "COPILOT_HOME", "copilot-user"),
)
CURSOR = Client(
    name="cursor",
    title="Cursor",
    signs=(".cursor", ".cursorrules"),
    home=".cursor",
    server=JsonSettings(
        ".cursor/mcp.json", (Server({"env": {name: f"${{env:{name}}}" for name in FORWARDED}}),)
    ),
    hooks=JsonSettings(".cursor/hooks.json", (), {"version": 1}),
    hook=_cursor_hook,
    events=_events(
        "preToolUse",
        "postToolUse postToolUseFailure",
        "sessionStart beforeSubmitPrompt subagentStart preCompact stop subagentStop sessionEnd",
    ),
    changing_tools="Delete|Shell|Write",
    reading_tools="Read",
    # It names a tool without its server, so ours cannot be told from others here.
    our_tools="MCP:.*",
    user_level=UserPlace("~/.cursor", "hooks.json", "", "cursor-user"),
)
_PLUGIN = OwnFile(
    f".opencode/plugins/{NAME}.js",
    (pkgutil.get_data(__name__, "opencode.js") or b"").decode().replace("\r\n", "\n"),
)
OPENCODE = Client(
    name="opencode",
    title="OpenCode",
    signs=(".opencode", "opencode.json", "opencode.jsonc"),
    home=".config/opencode",
    # The plugin adds the server, and takes the events itself.
    server=None,
    hooks=_PLUGIN,
    hook=lambda command, event: {},
    events={},
    changing_tools="apply_patch|bash|edit|multiedit|write",
    reading_tools="read",
    our_tools=f"{NAME}_.*",
)

CLIENTS = {
    client.name: client for client in (CLAUDE, CODEX, GEMINI, COPILOT, CURSOR, VSCODE, OPENCODE)
}
