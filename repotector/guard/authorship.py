"""Tells which uncommitted files hold a person's changes, from the writers of their saved copies."""

import os
from collections.abc import Iterable

from repotector.guard.agent import Agent
from repotector.rescue.copies import PERSON, REPLACED, UNSURE, Copy, current_in, select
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


def adds_words(agent: Agent, copy: Copy, since: int) -> bool:
    """Whether this version has a word that its file lacked at that time.

    A formatter only moves and drops words, so that tells its work from a person's beside it.
    """
    from repotector.git.repository import TooLargeError
    from repotector.rescue.losses import words_of

    store, file = agent.saved_work, map(os.fsencode, (copy.worktree, copy.path))
    was_on_disk = "fate = ? AND worktree = ? AND path = ? AND saved < ? AND ended > ?"
    if earlier := select(store, was_on_disk, REPLACED, *file, since, since):
        before = store.get(earlier[-1].digest)
    else:
        try:
            before = agent.workspace.repo.read_blob(copy.base) if copy.base else None
        except TooLargeError:
            return True
    return not words_of(store.get(copy.digest)) <= words_of(before)
