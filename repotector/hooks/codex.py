"""The adapter for Codex.

Its payloads are like Claude Code's, but it cannot ask the person: it simply runs a call that a hook
answers with "ask".
"""

from repotector.guard.event import Answer, Event
from repotector.hooks import claude
from repotector.hooks.payload import Payload


def read(payload: Payload, name: str) -> Event | None:
    event = claude.read(payload, name)
    if event:
        event.can_ask = False
    return event


def write(event: Event, answer: Answer) -> dict[str, object]:
    # It takes new arguments only with "allow". They are only ever for a tool of our own.
    return claude.write(event, answer._replace(decision="allow") if answer.arguments else answer)
