"""The one function that decides what a hook answers."""

from repotector.operations.guard import trace
from repotector.operations.guard.event import (
    COMPACT,
    EDIT,
    END,
    OUR_TOOL,
    READ,
    SHELL,
    START,
    TURN_END,
    Answer,
    Event,
)
from repotector.operations.guard.hearing import Hearing
from repotector.operations.guard.post import Posts

# The module and function that hear each kind of event. Only the one that is needed is imported.
_HEARERS = {
    START: ("lifecycle", "start"),
    COMPACT: ("lifecycle", "compact"),
    END: ("lifecycle", "end"),
    TURN_END: ("turn_end", "hear"),
    OUR_TOOL: ("stamping", "hear"),
    EDIT: ("edits", "hear"),
    READ: ("records", "hear_reads"),
    SHELL: ("shell.commands", "hear"),
}


def decide(event: Event) -> Answer:
    """Silent wherever Repotector is not set up. What cannot be checked is let through."""
    posts = Posts(event)
    try:
        if home := posts.at(event.folder):
            trace.fired(home.location, event.client)
        module, function = _HEARERS[event.kind]
        hearing = Hearing(posts, home)
        getattr(__import__(f"{__package__}.{module}", fromlist=[function]), function)(hearing)
        return hearing.conclude()
    finally:
        for post in posts.by_root.values():
            post.close()
