"""The adapter for Claude Code. The other clients' payloads are variations on this one."""

from repotector.guard.event import CLEAR, COMPACT, END, START, TURN_END, TURN_START, Answer, Event
from repotector.hooks.payload import Payload
from repotector.hooks.tools import read_tool

_LIFECYCLE = {
    "SessionStart": START,
    "SubagentStart": START,
    "UserPromptSubmit": TURN_START,
    "UserPromptSubmitted": TURN_START,  # Copilot
    "BeforeSubmitPrompt": TURN_START,  # Cursor
    "PreCompact": COMPACT,
    "Stop": TURN_END,
    "SubagentStop": TURN_END,
    "SessionEnd": END,
}
_CONTEXT_LOSSES = {"compact": COMPACT, "clear": CLEAR}
_AFTER_TOOL = ("PostToolUse", "PostToolUseFailure")


def read(payload: Payload, name: str) -> Event | None:
    """The event that Claude Code calls `name`. None if it is no concern of ours."""
    event = Event(_LIFECYCLE.get(name, ""), name)
    event.session = payload.text("session_id", "sessionId", "conversation_id")
    event.subagent = payload.text("agent_id")
    event.role = payload.text("agent_type")
    event.model = payload.text("model")
    event.folder = payload.path("cwd", "workspace_roots")
    event.is_done = name in _AFTER_TOOL
    event.is_repeat = bool(payload.first("stop_hook_active", "loop_count"))
    event.is_interrupted = payload.text("status") in ("aborted", "error")
    event.context_loss = _CONTEXT_LOSSES.get(payload.text("source"), "")
    event.is_of_subagent = name.startswith("Subagent")
    event.message = payload.text("last_assistant_message", "prompt_response")
    if name == "PreToolUse" or event.is_done:
        tool = payload.text("tool_name", "toolName")
        return read_tool(event, tool, payload.first("tool_input", "toolArgs"))
    return event if event.kind else None


def write(event: Event, answer: Answer) -> dict[str, object]:
    """The reply, as the client reads it."""
    if event.kind == TURN_END:
        if answer.decision:
            return {"decision": "block", "reason": answer.reason}
        return {"systemMessage": answer.context}
    nested: dict[str, object] = {
        "hookEventName": event.name,
        "permissionDecision": answer.decision,
        "permissionDecisionReason": answer.reason,
        "additionalContext": answer.context,
        "updatedInput": answer.arguments,
    }
    return {"hookSpecificOutput": without_empty(nested)}


def without_empty(fields: dict[str, object]) -> dict[str, object]:
    return {name: value for name, value in fields.items() if value}
