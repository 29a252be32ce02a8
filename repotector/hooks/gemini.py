"""The adapter for Gemini CLI."""

from repotector.guard.event import TURN_END, Answer, Event
from repotector.hooks import claude
from repotector.hooks.payload import Payload

_NAMES = {
    "BeforeTool": "PreToolUse",
    "AfterTool": "PostToolUse",
    "PreCompress": "PreCompact",
    "BeforeAgent": "UserPromptSubmit",
    "AfterAgent": "Stop",
}


def read(payload: Payload, name: str) -> Event | None:
    # An automatic one fires before every request, whether or not anything is then compressed.
    if name == "PreCompress" and payload.text("trigger") == "auto":
        return None
    event = claude.read(payload, _NAMES.get(name, name))
    if event:
        event.name = name
        event.shows_notes = name != "BeforeTool"
        # It has an undocumented "ask", on which a headless run waits for ever.
        event.can_ask = False
    return event


def write(event: Event, answer: Answer) -> dict[str, object]:
    if answer.decision:
        return {"decision": answer.decision, "reason": answer.reason}
    if event.kind == TURN_END:
        return claude.write(event, answer)
    nested = claude.without_empty(
        {"additionalContext": answer.context, "tool_input": answer.arguments}
    )
    return {"hookSpecificOutput": {"hookEventName": event.name, **nested}}
