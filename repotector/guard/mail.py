"""Hands an agent the messages that wait for it: a refused landing, or a person's words."""

from __future__ import annotations

from repotector.guard.agent import Agent
from repotector.register.mailbox import has_local_mail


def take_mail(agent: Agent) -> list[str]:
    """The messages, which are then gone. With none, most hooks do not open the register."""
    is_from_elsewhere = agent.has_visit and agent.register.is_shared
    if agent.register_error or not (
        is_from_elsewhere or has_local_mail(agent.workspace.location, agent.key)
    ):
        return []
    return agent.register.mailbox.take(agent.key)
