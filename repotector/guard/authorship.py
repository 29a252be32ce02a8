"""Tells which uncommitted files hold a person's changes, from the writers of their saved copies."""

from collections.abc import Iterable

from repotector.guard.agent import Agent
from repotector.rescue.copies import PERSON, UNSURE, current_in
from repotector.rescue.store import StoreError


def persons_part(agent: Agent, paths: Iterable[str]) -> dict[str, bool]:
    """Those of `paths` with a change that no agent is known to have made since they were clean.

    The value is False if that is unsure, because the file changed while a command ran that did not
    name it. An agent's edit on top of a person's leaves the file in the answer.
    """
    try:
        agent.uncommitted()
        copies = current_in(agent.saved_work, agent.workspace.root)
    except (StoreError, OSError):
        # The register still tells which files no agent has touched at all.
        return {}
    writers = {path: copies[path].writers for path in paths if path in copies}
    return {
        path: PERSON in names
        for path, names in writers.items()
        if any(name == PERSON or name.startswith(UNSURE) for name in names)
    }
