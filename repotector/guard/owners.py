"""Works out whose uncommitted work each changed file of a worktree holds."""

from __future__ import annotations

import os
from collections.abc import Mapping

from repotector.base.hints import TYPE_CHECKING, NamedTuple
from repotector.base.text import one_line, show_path, some
from repotector.git.location import locate
from repotector.guard import tracking
from repotector.guard.agent import Agent
from repotector.guard.authorship import persons_part
from repotector.guard.bypasses import by_hand
from repotector.guard.event import DENY_THEN_ASK, Notice
from repotector.intent.zones import inside
from repotector.register.claims import ANY_CONTENT, DELETED
from repotector.register.visits import BRIEFED, WORKED, Visit

if TYPE_CHECKING:
    from repotector.git.snapshot import Change

_RECENT_VISITS = 20


class Owner(NamedTuple):
    name: str
    is_inside: bool = False
    may_be_output: bool = False
    """Whether it is a new file that appeared during a command, and so may be that command's."""


_PERSON = Owner("a person's, or unattributed")
_MEANWHILE = "changed while a command ran, so perhaps a person's"


def is_own_work(agent: Agent, paths: set[str], *, shared_too: bool) -> bool:
    """Whether the register alone shows that all of `paths` are the visit's own work.

    That saves the slower `foreign_work`, which asks git.
    """
    if not paths:
        return True
    visit, claims = agent.ensure_visit(), agent.register.claims
    touched = claims.touched(visit)
    if any(touched.get(path) != ANY_CONTENT for path in paths):
        return False
    if not shared_too:
        return True
    others = (each for each in _visits_here(agent) if each.id != visit.id)
    if any(not other.agent_key or paths & claims.touched(other).keys() for other in others):
        return False
    return not (paths & _on_arrival(agent).keys() or persons_part(agent, paths))


def foreign_work(agent: Agent, *, shared_too: bool) -> dict[str, Owner]:
    """The owner of each changed file that is not the visit's work.

    With `shared_too`, also the files that hold the visit's changes beside somebody else's.
    """
    dirty = agent.workspace.snapshot.changes
    if not dirty:
        return {}
    from repotector.git.checkouts import Checkout
    from repotector.git.paths import staged_paths

    visit, here = agent.ensure_visit(), _visits_here(agent)
    tracking.collect(agent, visit)
    ours = [each for each in here if answers_for(agent, each)]
    earlier = (each for each in ours if each.id != visit.id)
    inherited = {path for each in earlier for path in _work(agent, each, dirty)}
    own = inherited | _work(agent, visit, dirty)
    first = _on_arrival(agent)
    # Those that were changed before the visit began, and have not been committed since.
    older = {path for path in dirty.keys() & first.keys() if first[path].old == dirty[path].old}
    older -= inherited
    # A merge that stopped half way has staged files that are nobody's work.
    is_merging = Checkout(agent.workspace.location, None, "").unfinished_command
    merged = staged_paths(agent.workspace.repo) - older if is_merging else set()
    own |= merged
    owners = dict.fromkeys(dirty.keys() - own, _PERSON)
    if shared_too:
        for path, is_sure in persons_part(agent, dirty).items():
            if is_sure:
                owners[path] = _PERSON
            elif path not in merged:
                owners.setdefault(path, Owner(_MEANWHILE, may_be_output=not dirty[path].old))
        owners |= dict.fromkeys(older, _PERSON)
    for other in (each for each in here if each not in ours):
        owner = Owner(name_of(other), other.is_open)
        theirs = _work(agent, other, dirty)
        owners |= dict.fromkeys(theirs if shared_too else theirs - own, owner)
    return owners


def name_of(visit: Visit) -> str:
    state = "" if visit.is_open else ", departed"
    return f"{one_line(visit.who, 40)} (visit {visit.id}{state})"


def others_inside(agent: Agent) -> list[Visit]:
    """The visits of other sessions that are at work in this worktree."""
    here = (each for each in agent.register.visits.live() if each.worktree == agent.workspace.root)
    return [each for each in here if each.agent_key and not agent.is_same_session(each)]


def refusal(agent: Agent, action: str, foreign: Mapping[str, Owner], advice: str) -> Notice:
    """The refusal of a command that puts these files at risk, which lists them by owner."""
    files: dict[str, list[str]] = {}
    for path in sorted(foreign):
        files.setdefault(foreign[path].name, []).append(path)
    lines = [f"  {name}: {one_line(some(paths, 8), 500)}" for name, paths in files.items()]
    root = agent.workspace.root
    home = locate(os.path.realpath(agent.event.folder))
    where = "" if home and home.root == root else f", in {show_path(root)}"
    text = "\n".join([f"{action} uncommitted work that is not yours{where}.", *lines[:6], advice])
    return Notice(DENY_THEN_ASK, text, by_hand(agent.event), paths=sorted(foreign))


def _visits_here(agent: Agent) -> list[Visit]:
    visits = agent.register.visits
    ended = visits.ended((BRIEFED, WORKED), _RECENT_VISITS)
    return [each for each in (*ended, *visits.open()) if each.worktree == agent.workspace.root]


def answers_for(agent: Agent, visit: Visit) -> bool:
    """Whether that visit's work counts as this agent's.

    An agent is responsible for its own earlier visits, and a parent for those of its finished
    subagents.
    """
    is_finished_subagent = agent.is_same_session(visit) and not visit.is_open
    return visit.agent_key == agent.key or is_finished_subagent


def _work(agent: Agent, visit: Visit, dirty: Mapping[str, Change]) -> set[str]:
    claims = agent.register.claims
    touched = claims.touched(visit)
    work = {
        path
        for path, (_, new) in dirty.items()
        if touched.get(path) in (ANY_CONTENT, new.oid if new else DELETED)
    }
    if not visit.agent_key:
        work.update(inside([claim.zone for claim in claims.of(visit)], dirty))
    return work


def _on_arrival(agent: Agent) -> Mapping[str, Change]:
    from repotector.git.snapshot import Snapshot

    entry = agent.register.visits.entry(agent.ensure_visit())
    return Snapshot.from_plain(entry["snapshot"]).changes if entry else {}
