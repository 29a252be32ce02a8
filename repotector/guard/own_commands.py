"""Tells the `repotector` commands in a shell call which agent is running them."""

from repotector.guard.agent import Agent
from repotector.guard.client_process import launcher
from repotector.guard.hook_call import HookCall
from repotector.shell.programs import Run
from repotector.shell.words import UNKNOWN
from repotector.visits.caller import Call, announce, digests, withdraw

_EXPANDING = (UNKNOWN, *"*?[{~")


def handle(call: HookCall, runs: list[Run]) -> None:
    """Announce these commands before they run, and withdraw that afterwards."""
    by_agent: dict[Agent, list[Run]] = {}
    for run in runs:
        is_elsewhere = run.arguments[:1] == ["-C"] and run.operands
        folder = run.file(run.operands[0]) if is_elsewhere else run.folder
        if agent := call.agents.at(folder):
            by_agent.setdefault(agent, []).append(run)
    for agent, theirs in by_agent.items():
        if call.event.is_done:
            withdraw(agent.workspace.location, call.event.command, agent.key)
        elif call.may_run:
            call.run(_announce, agent, theirs)


def _announce(agent: Agent, runs: list[Run]) -> None:
    client = agent.event.client
    call = Call(agent.ensure_visit().agent_key, client, launcher(client), list(map(_words, runs)))
    announce(agent.workspace.location, agent.event.command, call)


def _words(run: Run) -> tuple[list[int], bool]:
    literal = [word for word in run.arguments if not any(sign in word for sign in _EXPANDING)]
    return digests(literal), literal == run.arguments
