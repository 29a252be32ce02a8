"""Whose uncommitted work each changed file of a worktree holds."""

from __future__ import annotations

from collections.abc import Collection
from typing import NamedTuple

from repotector.base.text import one_line
from repotector.git.checkouts import Checkout
from repotector.git.snapshot import Change, Snapshot
from repotector.intent.zones import inside
from repotector.operations.guard.authorship import changed_since
from repotector.operations.guard.shell import tracking
from repotector.operations.guard.worktree import Worktree
from repotector.register.claims import ANY_CONTENT
from repotector.register.visits import BRIEFED, WORKED, Visit

_RECENT_VISITS = 20


class Owner(NamedTuple):
    name: str
    is_inside: bool = False


_PERSON = Owner("a person's, or unattributed")


def foreign_work(
    worktree: Worktree, paths: Collection[str], *, shared_too: bool
) -> dict[str, Owner]:
    """With `shared_too`, also the files that hold the visit's changes beside somebody else's."""
    changes = worktree.workspace.snapshot.changes
    dirty = {path: changes[path] for path in changes if path in paths}
    if not dirty:
        return {}
    visit, visits = worktree.visit, worktree.register.visits
    tracking.collect(worktree, visit)
    ended = (each for state in (BRIEFED, WORKED) for each in visits.ended(state, _RECENT_VISITS))
    here = [each for each in (*ended, *visits.open()) if each.worktree == worktree.root]
    # An agent answers for its earlier visits, and a parent for the subagents that have finished.
    ours = [
        v
        for v in here
        if v.agent_key == worktree.key or (worktree.is_same_session(v) and not v.is_open)
    ]
    inherited = {
        path for each in ours if each.id != visit.id for path in _work(worktree, each, dirty)
    }
    own = inherited | _work(worktree, visit, dirty)
    found = _found_on_arrival(worktree, visit, dirty) - inherited
    if Checkout(worktree.location, None, "").unfinished_command:
        # A merge that stopped half way has changed files that are nobody's work.
        own |= dirty.keys() - found
    owners = dict.fromkeys(dirty.keys() - own, _PERSON)
    if shared_too:
        owners |= dict.fromkeys(found | changed_since(worktree, visit, dirty), _PERSON)
    for other in (each for each in here if each not in ours):
        state = "" if other.is_open else ", departed"
        owner = Owner(f"{one_line(other.who, 40)} (visit {other.id}{state})", other.is_open)
        theirs = _work(worktree, other, dirty)
        owners |= dict.fromkeys(theirs if shared_too else theirs - own, owner)
    return owners


def _work(worktree: Worktree, visit: Visit, dirty: dict[str, Change]) -> set[str]:
    claims = worktree.register.claims
    touched = claims.touched(visit)
    work = {
        path
        for path, (_, new) in dirty.items()
        if touched.get(path) in (ANY_CONTENT, new.oid if new else "deleted")
    }
    if not visit.agent_key:
        work.update(inside([claim.zone for claim in claims.of(visit)], dirty))
    return work


def _found_on_arrival(worktree: Worktree, visit: Visit, dirty: dict[str, Change]) -> set[str]:
    """Those that had uncommitted changes when the visit began, and were not committed since."""
    entry = worktree.register.visits.entry(visit)
    first = Snapshot.from_plain(entry["snapshot"]).changes if entry else {}
    return {path for path in dirty if path in first and first[path].old == dirty[path].old}
