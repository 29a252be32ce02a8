"""The adapter for OpenCode. Our plugin, `install/opencode.js`, sends Claude Code's payloads."""

from repotector.guard.event import START, Answer, Event
from repotector.hooks import claude
from repotector.hooks.payload import Payload


def read(payload: Payload, name: str) -> Event | None:
    event = claude.read(payload, name)
    if event:
        # Before a tool, a plugin can only throw. Afterwards it can add to the tool's output.
        event.can_ask = False
        event.shows_notes = event.is_done or event.kind == START
    return event


def write(event: Event, answer: Answer) -> dict[str, object]:
    return claude.without_empty(
        {"refusal": answer.reason, "context": answer.context, "args": answer.arguments}
    )
