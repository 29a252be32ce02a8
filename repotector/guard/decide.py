"""The one function that decides what a hook answers."""

from repotector.guard.agent import Agents
from repotector.guard.event import (
    COMPACT,
    EDIT,
    END,
    OUR_TOOL,
    READ,
    SHELL,
    START,
    TURN_END,
    TURN_START,
    Answer,
    Event,
)
from repotector.guard.hook_call import HookCall
from repotector.workspace import hook_trace


def decide(event: Event) -> Answer:
    """The answer to one event, which is empty where Repotector is not set up.

    An action that cannot be checked is let through.
    """
    agents = Agents(event)
    try:
        home = agents.at(event.folder)
        # A call without a session was made by hand, and shows nothing of its client.
        if home and event.session:
            is_check = bool(event.edits or event.command) and not event.is_done
            hook_trace.fired(home.workspace.location, event.client, is_check=is_check)
        call = HookCall(agents, home)
        if home:
            # So that a fault or the deadline between two checks loses no refusal.
            call.run(lambda _: _handle(call), home)
        else:
            _handle(call)
        return call.answer()
    finally:
        agents.close()


def _handle(call: HookCall) -> None:
    """Run the checks for this kind of event. Only their module is imported, to save time."""
    kind = call.event.kind
    if kind in (START, TURN_START, TURN_END, END) and call.home:
        from repotector.guard import saving, wipes

        call.run(saving.save_all, call.home)
        call.run(wipes.forget_old_watches, call.home)
    if kind == EDIT:
        from repotector.guard import edits

        edits.handle(call)
    elif kind == SHELL:
        from repotector.guard import commands, wipes

        commands.handle(call)
        wipes.handle(call)
    elif kind == READ:
        from repotector.guard import records

        records.handle_reads(call)
    elif kind == OUR_TOOL:
        from repotector.guard import mcp_calls

        mcp_calls.handle(call)
    elif kind == TURN_END:
        from repotector.guard import turn_end

        turn_end.handle(call)
    elif kind != TURN_START:
        from repotector.guard import lifecycle

        {START: lifecycle.start, COMPACT: lifecycle.compact, END: lifecycle.end}[kind](call)
