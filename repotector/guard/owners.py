"""Whose uncommitted work each changed file of a worktree holds."""

from __future__ import annotations

from collections.abc import Mapping

from repotector.base.hints import TYPE_CHECKING, NamedTuple
from repotector.base.text import one_line
from repotector.guard import tracking
from repotector.guard.agent import Worktree
from repotector.guard.authorship import changed_since
from repotector.intent.zones import inside
from repotector.register.claims import ANY_CONTENT, DELETED
from repotector.register.visits import BRIEFED, WORKED, Visit

if TYPE_CHECKING:
    from repotector.git.snapshot import Change

_RECENT_VISITS = 20


class Owner(NamedTuple):
    name: str
    is_inside: bool = False


_PERSON = Owner("a person's, or unattributed")


def is_own_work(worktree: Worktree, paths: set[str], *, shared_too: bool) -> bool:
    """True if the register alone shows that `foreign_work` would name none of `paths`."""
    if not paths:
        return True
    visit, claims = worktree.visit, worktree.register.claims
    touched = claims.touched(visit)
    if any(touched.get(path) != ANY_CONTENT for path in paths):
        return False
    if not shared_too:
        return True
    others = (each for each in _visits_here(worktree) if each.id != visit.id)
    if any(not other.agent_key or paths & claims.touched(other).keys() for other in others):
        return False
    return not (paths & _on_arrival(worktree).keys() or changed_since(worktree, visit, paths))


def foreign_work(worktree: Worktree, *, shared_too: bool) -> dict[str, Owner]:
    """The owner of each changed file that is not the visit's work.

    With `shared_too`, also the files that hold the visit's changes beside somebody else's.
    """
    dirty = worktree.workspace.snapshot.changes
    if not dirty:
        return {}
    from repotector.git.checkouts import Checkout

    visit, here = worktree.visit, _visits_here(worktree)
    tracking.collect(worktree, visit)
    ours = [each for each in here if _answers_for(worktree, each)]
    earlier = (each for each in ours if each.id != visit.id)
    inherited = {path for each in earlier for path in _work(worktree, each, dirty)}
    own = inherited | _work(worktree, visit, dirty)
    first = _on_arrival(worktree)
    # Those that were changed before the visit began, and have not been committed since.
    older = {path for path in dirty.keys() & first.keys() if first[path].old == dirty[path].old}
    older -= inherited
    if Checkout(worktree.location, None, "").unfinished_command:
        # A merge that stopped half way has changed files that are nobody's work.
        own |= dirty.keys() - older
    owners = dict.fromkeys(dirty.keys() - own, _PERSON)
    if shared_too:
        owners |= dict.fromkeys(older | changed_since(worktree, visit, dirty), _PERSON)
    for other in (each for each in here if each not in ours):
        state = "" if other.is_open else ", departed"
        owner = Owner(f"{one_line(other.who, 40)} (visit {other.id}{state})", other.is_open)
        theirs = _work(worktree, other, dirty)
        owners |= dict.fromkeys(theirs if shared_too else theirs - own, owner)
    return owners


def _visits_here(worktree: Worktree) -> list[Visit]:
    visits = worktree.register.visits
    ended = visits.ended((BRIEFED, WORKED), _RECENT_VISITS)
    return [each for each in (*ended, *visits.open()) if each.worktree == worktree.root]


def _answers_for(worktree: Worktree, visit: Visit) -> bool:
    """An agent answers for its earlier visits, and a parent for its finished subagents."""
    is_finished_subagent = worktree.is_same_session(visit) and not visit.is_open
    return visit.agent_key == worktree.key or is_finished_subagent


def _work(worktree: Worktree, visit: Visit, dirty: Mapping[str, Change]) -> set[str]:
    claims = worktree.register.claims
    touched = claims.touched(visit)
    work = {
        path
        for path, (_, new) in dirty.items()
        if touched.get(path) in (ANY_CONTENT, new.oid if new else DELETED)
    }
    if not visit.agent_key:
        work.update(inside([claim.zone for claim in claims.of(visit)], dirty))
    return work


def _on_arrival(worktree: Worktree) -> Mapping[str, Change]:
    from repotector.git.snapshot import Snapshot

    entry = worktree.register.visits.entry(worktree.visit)
    return Snapshot.from_plain(entry["snapshot"]).changes if entry else {}
