"""The adapter for VS Code's own agent, which runs the hooks in Copilot's file.

It is written from VS Code's documentation and source. The Copilot, Claude and Codex sessions that
VS Code hosts speak as those clients do.
"""

from repotector.guard.event import TURN_END, TURN_START, Answer, Event
from repotector.hooks import claude
from repotector.hooks.payload import Payload


def read(payload: Payload, name: str) -> Event | None:
    event = claude.read(payload, payload.text("hookEventName") or name)
    if event:
        event.shows_notes = event.kind != TURN_START
    return event


def write(event: Event, answer: Answer) -> dict[str, object]:
    reply = claude.write(event, answer)
    # The end of a turn is answered in the nested form, and that of a subagent in the flat one.
    if event.kind == TURN_END and answer.decision and not event.is_of_subagent:
        return {"hookSpecificOutput": {"hookEventName": event.name, **reply}}
    return reply
