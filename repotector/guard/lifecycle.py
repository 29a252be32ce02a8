"""Handles the events in which an agent starts, loses its context, or exits."""

from __future__ import annotations

from collections.abc import Iterator

from repotector.guard import tracking
from repotector.guard.agent import Agent
from repotector.guard.client_process import client_process
from repotector.guard.event import COMPACT, CONTEXT, NOTE, Notice
from repotector.guard.hook_call import HookCall
from repotector.operations.depart.ending import abandon
from repotector.register.visits import Visit

# A topic of flags.
_ROUTE = "hook route"


def start(call: HookCall) -> None:
    """Open or resume the visit, and brief the agent."""
    if call.home:
        call.run(_brief, call.home, call.event.context_loss)


def compact(call: HookCall) -> None:
    """Brief the agent again after its context was compacted.

    No client shows the model the answer to this event, so the briefing is delivered with the next
    tool call.
    """
    if call.home:
        call.run(_brief, call.home, COMPACT)


def end(call: HookCall) -> None:
    """Depart every visit of the session."""
    if call.home:
        call.run(_depart_session, call.home)


def _brief(agent: Agent, context_loss: str) -> Iterator[Notice]:
    from repotector.operations.handshake import handshake

    if context_loss:
        _forget_context(agent)
    briefing = agent.perform(handshake, agent.name, agent.model, agent_key=agent.key)
    if briefing.visit:
        agent.visit = _with_client_process(agent, briefing.visit)
        if _is_duplicate(agent):
            return
    again = ", again after compaction" if context_loss == COMPACT else ""
    yield Notice(NOTE, f"this is your handshake{again}.\n{briefing.text()}")
    if agent.visit:
        for message in agent.register.mailbox.take(agent.key, agent.visit.branch):
            yield Notice(NOTE, message)
    agent.load_intent()  # This saves a copy, in case the file is broken later.


def _forget_context(agent: Agent) -> None:
    for visit in agent.register.visits.open():
        if visit.agent_key == agent.key:
            agent.register.flags.clear(visit.id, CONTEXT)


def _is_duplicate(agent: Agent) -> bool:
    """Whether another settings file reports this event too. Only the first to do so is answered."""
    topic = f"{_ROUTE} {agent.event.name}"
    with agent.register.transaction:
        if not agent.flags(topic):
            agent.set_flag(topic, agent.event.route)
    return agent.event.route not in agent.flags(topic)


def _with_client_process(agent: Agent, visit_id: str) -> Visit:
    """Store the client's process with the visit, and return the visit.

    If the client is killed, its visit can then end at once, without waiting for the lease to run
    out.
    """
    process = client_process(agent.event.client)
    with agent.register.transaction:
        visit = agent.register.visits.get(visit_id)
        assert visit is not None
        visit = visit._replace(process=process)
        agent.register.visits.save(visit)
    return visit


def _depart_session(agent: Agent) -> None:
    for visit in agent.register.visits.open():
        if agent.is_same_session(visit):
            depart(agent, visit, "its client exited")


def depart(agent: Agent, visit: Visit, reason: str) -> None:
    """End the visit, using the agent's last message as its summary."""
    tracking.collect(agent, visit)
    agent.perform(abandon, visit.id, reason)
