"""The adapter for Copilot CLI, which runs hooks from its own file or from Claude Code's."""

import os
import time

from repotector.base.text import decode
from repotector.guard.event import TURN_END, TURN_START, Answer, Event
from repotector.hooks import claude
from repotector.hooks.payload import Payload

# Its own payloads do not name their event. The first of these fields that one has tells it.
_EVENT_BY_FIELD = {
    "toolResult": "postToolUse",
    "toolName": "preToolUse",
    "response": "subagentStop",
    "stopReason": "agentStop",
    "agentName": "subagentStart",
    "trigger": "preCompact",
    "source": "sessionStart",
    "reason": "sessionEnd",
}
_TRANSCRIPT_TAIL = 200_000
_SECONDS_FOR_THE_TRANSCRIPT = 0.6


def read(payload: Payload, name: str) -> Event | None:
    implied = (event for field, event in _EVENT_BY_FIELD.items() if field in payload.fields)
    name = name or next(implied, "")
    event = claude.read(payload, "Stop" if name == "agentStop" else name[:1].upper() + name[1:])
    if event is None:
        return None
    event.shows_notes = event.kind != TURN_START
    # A subagent's calls come under a session of its own.
    event.session = payload.text("parentAgentId", "parent_agent_id") or event.session
    event.subagent = event.subagent or payload.text("agentId")
    event.role = event.role or payload.text("agentType")
    if event.kind == TURN_END and not event.message:
        transcript = payload.path("transcriptPath", "transcript_path")
        event.message = payload.text("response") or _last_message(transcript, _sent_at(payload))
    return event


def _sent_at(payload: Payload) -> float:
    milliseconds = payload.first("timestamp")
    if isinstance(milliseconds, int) and 0 < milliseconds < time.time() * 1000:
        return milliseconds / 1000
    return time.time()


def _last_message(transcript: str, stopped_at: float) -> str:
    if not (os.path.isfile(transcript) and os.access(transcript, os.R_OK)):
        return ""
    # Copilot writes it in batches, so the turn's last message may still be on its way.
    deadline = time.monotonic() + _SECONDS_FOR_THE_TRANSCRIPT
    while os.path.getmtime(transcript) < stopped_at and time.monotonic() < deadline:
        time.sleep(0.02)
    with open(transcript, "rb") as stream:
        stream.seek(max(0, os.path.getsize(transcript) - _TRANSCRIPT_TAIL))
        entries = map(Payload, reversed(decode(stream.read()).split("\n")))
    said = (each.first("data") for each in entries if each.text("type") == "assistant.message")
    return Payload(next(said, None)).text("content")


def write(event: Event, answer: Answer) -> dict[str, object]:
    """The reply, as Copilot reads it.

    It reads Claude Code's nested form only before a tool call, and only for a hook from Claude
    Code's file.
    """
    if event.kind == TURN_END:
        return claude.write(event, answer)
    flat: dict[str, object] = {
        "permissionDecision": answer.decision,
        "permissionDecisionReason": answer.reason,
        "additionalContext": answer.context,
        "modifiedArgs": answer.arguments,
    }
    if event.name != "PreToolUse":
        return claude.without_empty(flat)
    nested = claude.write(event, answer)
    return nested if event.route.startswith("claude") else claude.without_empty(flat) | nested
