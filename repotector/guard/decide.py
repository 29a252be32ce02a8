"""The one function that decides what a hook answers."""

from collections.abc import Callable

from repotector.guard.agent import Worktrees
from repotector.guard.event import (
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
from repotector.guard.hook_call import Review
from repotector.workspace import hook_trace as trace

# The module and function that handle each kind of event. Only the one that is needed is imported.
_HANDLERS = {
    START: ("lifecycle", "start"),
    COMPACT: ("lifecycle", "compact"),
    END: ("lifecycle", "end"),
    TURN_END: ("turn_end", "handle"),
    OUR_TOOL: ("mcp_calls", "handle"),
    EDIT: ("edits", "handle"),
    READ: ("records", "handle_reads"),
    SHELL: ("shell.commands", "handle"),
}


def decide(event: Event) -> Answer:
    """Silent wherever Repotector is not set up. What cannot be checked is let through."""
    worktrees = Worktrees(event)
    try:
        if home := worktrees.at(event.folder):
            trace.fired(home.location, event.client)
        handle = _handler(event.kind)
        review = Review(worktrees, home)
        if home:
            # So that a fault or the deadline between two checks loses no refusal.
            review.run(lambda _: handle(review), home)
        else:
            handle(review)
        return review.answer()
    finally:
        for worktree in worktrees.by_root.values():
            worktree.close()


def _handler(kind: str) -> Callable[[Review], None]:
    module, name = _HANDLERS[kind]
    # Loading `importlib` would slow every call.
    handler: Callable[[Review], None] = getattr(
        __import__(f"{__package__}.{module}", fromlist=[name]), name
    )
    return handler
