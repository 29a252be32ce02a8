"""Whose uncommitted work each changed file of a worktree holds."""

from __future__ import annotations

from collections.abc import Collection
from typing import NamedTuple

from repotector.base.text import one_line
from repotector.git.checkouts import Checkout
from repotector.git.snapshot import Change, Snapshot
from repotector.intent.zones import inside
from repotector.operations.guard import windows
from repotector.operations.guard.authorship import changed_since
from repotector.operations.guard.post import Post
from repotector.register.claims import ANY_CONTENT
from repotector.register.visits import BRIEFED, WORKED, Visit

_RECENT_VISITS = 20


class Owner(NamedTuple):
    name: str
    is_inside: bool = False


_PERSON = Owner("a person's, or unattributed")


def foreign_work(post: Post, paths: Collection[str], *, shared_too: bool) -> dict[str, Owner]:
    """With `shared_too`, also the files that hold the visit's changes beside somebody else's."""
    changes = post.workspace.snapshot.changes
    dirty = {path: changes[path] for path in changes if path in paths}
    if not dirty:
        return {}
    visit, visits = post.visit, post.register.visits
    windows.collect(post, visit)
    ended = (each for state in (BRIEFED, WORKED) for each in visits.ended(state, _RECENT_VISITS))
    here = [each for each in (*ended, *visits.open()) if each.worktree == post.root]
    # An agent answers for its earlier visits, and a parent for the subagents that have finished.
    ours = [v for v in here if v.agent_key == post.key or (post.is_kin(v) and not v.is_open)]
    inherited = {path for each in ours if each.id != visit.id for path in _work(post, each, dirty)}
    own = inherited | _work(post, visit, dirty)
    found = _found_on_arrival(post, visit, dirty) - inherited
    if Checkout(post.location, None, "").unfinished_command:
        # A merge that stopped half way has changed files that are nobody's work.
        own |= dirty.keys() - found
    owners = dict.fromkeys(dirty.keys() - own, _PERSON)
    if shared_too:
        owners |= dict.fromkeys(found | changed_since(post, visit, dirty), _PERSON)
    for other in (each for each in here if each not in ours):
        state = "" if other.is_open else ", departed"
        owner = Owner(f"{one_line(other.who, 40)} (visit {other.id}{state})", other.is_open)
        theirs = _work(post, other, dirty)
        owners |= dict.fromkeys(theirs if shared_too else theirs - own, owner)
    return owners


def _work(post: Post, visit: Visit, dirty: dict[str, Change]) -> set[str]:
    claims = post.register.claims
    touched = claims.touched(visit)
    work = {
        path
        for path, (_, new) in dirty.items()
        if touched.get(path) in (ANY_CONTENT, new.oid if new else "deleted")
    }
    if not visit.agent_key:
        work.update(inside([claim.zone for claim in claims.of(visit)], dirty))
    return work


def _found_on_arrival(post: Post, visit: Visit, dirty: dict[str, Change]) -> set[str]:
    """Those that had uncommitted changes when the visit began, and were not committed since."""
    entry = post.register.visits.entry(visit)
    first = Snapshot.from_plain(entry["snapshot"]).changes if entry else {}
    return {path for path in dirty if path in first and first[path].old == dirty[path].old}
