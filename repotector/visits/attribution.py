"""Which of a worktree's changes are one visit's."""

from __future__ import annotations

from collections.abc import Container, Mapping
from typing import NamedTuple

from repotector.git.own_work import committed_on, own_changes
from repotector.git.snapshot import Change, Changes, Snapshot, diff
from repotector.intent.zones import inside
from repotector.register.claims import ANY_CONTENT, DELETED
from repotector.register.visits import ENDED, Visit
from repotector.rescue.pins import pinned
from repotector.visits.notes import NOTES_FOLDER
from repotector.workspace.register_access import has_worktree
from repotector.workspace.workspace import Workspace

_UNCHANGED = "unchanged"
_GONE = "its worktree is gone, so only commits on its branch could be seen"


class Delta(NamedTuple):
    touched: tuple[str, ...] = ()
    unattributed: tuple[str, ...] = ()
    """Files that changed during the visit, although hooks saw no tool call of its own do it."""
    unfinished: tuple[str, ...] = ()
    """The touched files that are not committed."""
    shared_with: tuple[str, ...] = ()
    """Who else was in the worktree, if `touched` may hold their unclaimed edits."""
    proven: Mapping[str, str] = {}
    """The content of each file that a claim or a hook shows to be this visit's work. It is
    stored when the visit departs."""
    incomplete: tuple[str, ...] = ()


def before_visit(workspace: Workspace, visit: Visit, touched: Container[str]) -> Snapshot:
    """The visit's worktree as it would be had the visit changed nothing."""
    entry, now = workspace.register.visits.entry(visit), workspace.snapshot
    first = pinned(workspace.location, visit.id, Snapshot.from_plain(entry["snapshot"]))
    changes = dict(now.changes)
    for path, (old, new) in diff(workspace.repo, first, now).items():
        if path in touched:
            committed = changes.pop(path).old if path in changes else new
            is_lost = old and path in first.changes and old.oid not in first.contents
            if old != committed and not is_lost:
                changes[path] = Change(committed, old)
    return Snapshot(now.commit, changes, {**now.contents, **first.contents})


def delta_of(workspace: Workspace, visit: Visit) -> Delta:
    """What the visit changed. `workspace` is its own worktree, or any if that one is gone."""
    register = workspace.register
    if visit.is_remote:
        return _remote_delta(workspace, visit)
    changes, incomplete = _changes(workspace, visit)
    contents = {
        path: new.oid if new else DELETED
        for path, (_, new) in sorted(changes.items())
        if not path.startswith(f"{NOTES_FOLDER}/")
    }
    recorded = register.claims.touched(visit)
    own = _still_as_recorded(contents, recorded)
    neighbours = neighbours_of(workspace, visit) if contents else []
    foreign = {path for other in neighbours for path in _work_of(workspace, other, contents)}
    rest = [path for path in contents if path not in own and path not in foreign]
    if visit.agent_key:
        # Hooks have seen all that it did.
        touched, unattributed = own, rest
        unproven = set()
    else:
        zones = [claim.zone for claim in register.claims.of(visit)]
        unproven = set(rest).difference(inside(zones, rest))
        touched, unattributed = own.union(rest), []
    uncommitted = workspace.snapshot.changes if has_worktree(workspace, visit) else {}
    proven = {path: contents[path] for path in touched - unproven}
    return Delta(
        touched=tuple(sorted(touched)),
        unattributed=tuple(unattributed),
        unfinished=tuple(sorted(touched.intersection(uncommitted))),
        shared_with=tuple(sorted({other.who for other in neighbours})) if unproven else (),
        proven=dict.fromkeys(recorded, _UNCHANGED) | proven,
        incomplete=incomplete,
    )


def _remote_delta(workspace: Workspace, visit: Visit) -> Delta:
    touched = tuple(sorted(workspace.register.claims.touched(visit)))
    unseen = "its worktree is in another clone, so only edits that hooks saw are known"
    return Delta(touched, incomplete=(unseen,))


def neighbours_of(workspace: Workspace, visit: Visit) -> list[Visit]:
    """The other visits that were in its worktree at some time since it entered."""
    visits = workspace.register.visits
    ended = visits.ended(ENDED, since=min(visit.entered, visit.seen))
    return [
        other
        for other in (*visits.open(), *ended)
        if other.id != visit.id and other.worktree == visit.worktree
    ]


def _changes(workspace: Workspace, visit: Visit) -> tuple[Changes, tuple[str, ...]]:
    repo, entry = workspace.repo, workspace.register.visits.entry(visit)
    if entry is None:
        return {}, () if has_worktree(workspace, visit) else (_GONE,)
    before = pinned(repo.location, visit.id, Snapshot.from_plain(entry["snapshot"]))
    if has_worktree(workspace, visit):
        now = workspace.snapshot
        unseen = (f"{len(now.opaque)} filtered or unreadable files could not be compared",)
        return own_changes(repo, before, entry["reflog"], now), unseen if now.opaque else ()
    tip = repo.find_commit(f"refs/heads/{visit.branch}")
    changes = committed_on(repo, before, tip) if tip else {}
    return changes, (_GONE,)


def _work_of(workspace: Workspace, other: Visit, contents: Mapping[str, str]) -> set[str]:
    register = workspace.register
    theirs = _still_as_recorded(contents, register.claims.touched(other))
    # A claim on one definition leaves the rest of its file to others.
    zones = [claim.zone for claim in register.claims.of(other) if not claim.zone.definition]
    claimed = set(inside(zones, contents))
    if claimed and (entry := register.visits.entry(other)):
        # A claim says nothing of a change that was made before its holder came.
        before = Snapshot.from_plain(entry["snapshot"])
        theirs |= claimed.intersection(diff(workspace.repo, before, workspace.snapshot))
    return theirs


def _still_as_recorded(contents: Mapping[str, str], recorded: Mapping[str, str]) -> set[str]:
    return {path for path, now in contents.items() if recorded.get(path) in (ANY_CONTENT, now)}
