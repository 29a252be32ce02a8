"""Ties a call of one of our MCP tools to the caller's visit, which the server cannot see."""

from repotector.base import paths
from repotector.guard.agent import Agent
from repotector.guard.hook_call import HookCall


def handle(call: HookCall) -> None:
    """Add the visit's id to the arguments, and for a handshake its worktree."""
    event = call.event
    if event.is_done:
        return
    agent = call.home
    folder = event.arguments.get("cwd") if event.tool == "handshake" else None
    if isinstance(folder, str) and folder.isprintable() and len(folder) < paths.LONGEST:
        agent = call.agents.at(paths.absolute(event.folder, folder))
    if agent:
        call.run(_add_visit, agent, call)


def _add_visit(agent: Agent, call: HookCall) -> None:
    event = agent.event
    added = {"visit": agent.ensure_visit().id}
    if event.tool == "handshake":
        added["cwd"] = agent.workspace.root
    elif _names_another_visit(agent, event.arguments.get("visit")):
        return
    if event.tool == "depart":
        from repotector.guard import tracking

        tracking.collect(agent, agent.ensure_visit())
    call.arguments = {**event.arguments, **added}


def _names_another_visit(agent: Agent, given: object) -> bool:
    """Whether the agent deliberately named a visit other than its current one.

    An outdated id of its own does not count, nor does one that a subagent copied from its parent.
    """
    visit = agent.register.visits.get(given) if isinstance(given, str) else None
    if visit is None or visit.id == agent.ensure_visit().id:
        return False
    is_own_and_open = visit.agent_key == agent.key and visit.is_open
    return is_own_and_open or not agent.is_same_session(visit)
