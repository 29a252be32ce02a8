"""Remembers what a visit left in a file, so that a later change by somebody else shows."""

import zlib
from collections.abc import Iterable

from repotector.decisions.evidence import text_on_disk
from repotector.guard.agent import Agent
from repotector.register.visits import Visit

_WROTE = "hook wrote"


def note_contents(agent: Agent, visit: Visit, paths: Iterable[str]) -> None:
    for path in paths:
        agent.register.flags.set_once(visit.id, _WROTE, _state(visit, path))


def changed_since(agent: Agent, visit: Visit, paths: Iterable[str]) -> set[str]:
    """Those of `paths` that the visit wrote, and whose content has changed since."""
    states = agent.register.flags.names(visit.id, _WROTE)
    written = {state.partition(" ")[2] for state in states}
    return {path for path in written.intersection(paths) if _state(visit, path) not in states}


def _state(visit: Visit, path: str) -> str:
    text = text_on_disk(visit.worktree, path) or ""
    return f"{zlib.crc32(text.encode()):08x} {path}"
