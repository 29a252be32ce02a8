"""Copilot CLI, from its own hooks file or from Claude Code's."""

import os

from repotector.hooks import claude
from repotector.hooks.payload import Payload
from repotector.operations.guard.event import Answer, Event


def read(payload: Payload, name: str) -> Event | None:
    name = name or _guessed_name(payload)
    event = claude.read(payload, "Stop" if name == "agentStop" else name[:1].upper() + name[1:])
    if event:
        # The cloud agent has nobody to ask, and would deny without saying what to do.
        event.can_ask = "COPILOT_AGENT_PROMPT" not in os.environ
    return event


def _guessed_name(payload: Payload) -> str:
    """Its own payloads do not name their event, and a hand-written hook command may not either."""
    signs = {
        "toolResult": "postToolUse",
        "toolName": "preToolUse",
        "stopReason": "agentStop",
        "source": "sessionStart",
        "reason": "sessionEnd",
    }
    return next((name for field, name in signs.items() if field in payload.fields), "")


def write(event: Event, answer: Answer) -> dict[str, object]:
    if answer.context and event.name != "PreToolUse":
        return {"additionalContext": answer.context}
    return claude.write(event, answer)
